// Runs in Lambda, in the CLI and in browsers, so nothing here may use an API of Node.
export { type Freshness, freshness, type FreshnessState } from "./freshness";
export { acceptCommand, describeLoss, type Loss, showShrinking, showTreeSize, type TreeSize } from "./loss";
export { type Images, mirrorz, type MirrorzSite } from "./mirrorz";
export type { MirrorStates } from "./state";
export { intervalIn, SCHEDULE_KEY, scheduleOf } from "./schedule";
export { isOnDemandStatus, ON_DEMAND_STATUS, onDemandFreshness, type OnDemandStatus } from "./on-demand";

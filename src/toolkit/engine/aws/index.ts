export { emptyDataHolders } from "./data-holders";
export { recordRun, type Run } from "./record";
export { waitForRefreshes } from "./refreshes";

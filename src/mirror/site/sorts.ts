// A mirror is full, and synced by a worker, or on demand.
import type { Mirror, Stage } from "./model";

export const isOnDemand = ({ method }: Pick<Mirror, "method">): boolean => method === "on-demand";

export const fullMirrors = ({ mirrors }: Pick<Stage, "mirrors">): Mirror[] =>
  mirrors.filter((mirror) => !isOnDemand(mirror));

export const onDemandMirrors = ({ mirrors }: Pick<Stage, "mirrors">): Mirror[] => mirrors.filter(isOnDemand);

/** Whether the stage runs hosts: workers, their manager, and nginx. */
export const hasHosts = (stage: Pick<Stage, "mirrors">): boolean => fullMirrors(stage).length > 0;

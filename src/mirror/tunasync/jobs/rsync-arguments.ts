import { firstStageFilters } from "../../kinds";
import type { Mirror } from "../../site/model";

const BASE = ["-aHvh", "--no-o", "--no-g", "--stats", "--filter", "risk .~tmp~/", "--exclude", ".~tmp~/"];
const DELETING = [...BASE, "--delete", "--delete-after", "--delay-updates", "--safe-links"];
const DEFAULT_TIMEOUT = 120;

export interface RsyncArguments {
  /** Only two-stage rsync has one. */
  readonly firstStage?: string[];
  readonly lastStage: string[];
}

/** The options that rsync gets for a mirror, before the upstream and the tree. */
export function rsyncArguments(
  { kind, method, rsync }: Mirror,
  excludeFile: string | undefined,
): RsyncArguments {
  const shared = [
    ...(rsync.timeout === 0 ? [] : [`--timeout=${rsync.timeout ?? DEFAULT_TIMEOUT}`]),
    ...(rsync.ip ? [rsync.ip === "v6" ? "-6" : "-4"] : []),
    ...(excludeFile === undefined ? [] : ["--exclude-from", excludeFile]),
  ];
  if (method !== "two-stage-rsync") {
    const standard = rsync.override?.length ? rsync.override : DELETING;
    return { lastStage: [...standard, ...shared, ...rsync.options] };
  }
  // tunasync's own first stage would go without a filter, a port or a limit on bandwidth.
  const keeping = rsync.options.filter((option) => !/^--del(ete|$)/.test(option));
  return {
    firstStage: [...BASE, "--safe-links", ...firstStageFilters(kind, rsync.profile), ...keeping, ...shared],
    lastStage: [...DELETING, ...rsync.options, ...shared],
  };
}

import { onDemandMirrors } from "../mirror/site/sorts";
import { outputs } from "../toolkit/engine/inspect";
import { purgePaths } from "./mirror/paths";
import { type Purge, purge as invalidate } from "./mirror/purge";
import { accessOf, stageOfSite } from "./mirror/stage";
import { openProject, type StageOptions } from "./project";
import { withTarget } from "./target";

export type { Purge };

export interface PurgeOptions extends StageOptions {
  /** Paths or URLs, each of which may end in `*`. */
  readonly paths: readonly string[];
  /** Allows `/*`, the whole cache. */
  readonly all?: boolean;
}

/** Starts removing files from the CDN's caches. */
export async function purge(options: PurgeOptions): Promise<Purge> {
  const project = await openProject(options);
  const stage = stageOfSite(project, options.stage);
  const onDemand = onDemandMirrors(stage).map(({ name }) => name);
  const paths = purgePaths(options.paths, { all: options.all, onDemand });
  return withTarget(
    project,
    stage.name,
    async (target) => {
      const deployed = await outputs(target, options);
      return invalidate(deployed.outputs[`${stage.name}-delivery`], accessOf(stage, target), paths);
    },
    options.signal,
  );
}

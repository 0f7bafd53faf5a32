import { storagePrices } from "../../mirror/cost/usage";
import { workerOf } from "../../mirror/tunasync/assignment";
import { digest } from "../../mirror/hosts/digest";
import type { MirrorSummary } from "../../mirror/review/stacks";
import type { Stage } from "../../mirror/site/model";
import { presentation } from "../../mirror/site/schema/portal";
import { literal } from "./literal";

const NOT_OF_THE_JOB = Object.fromEntries(
  ["size", "worker", ...Object.keys(presentation)].map((key) => [key, undefined]),
);

/** Returns the output that lets a plan say what happens to each mirror, even while the workers' files are unknown. */
export function describeMirrors(stage: Stage): Record<string, MirrorSummary> {
  return Object.fromEntries(
    stage.mirrors.map((mirror) => {
      const { name, every, upstream, ...job } = mirror;
      const revision = digest({ ...job, ...NOT_OF_THE_JOB });
      const worker = workerOf(mirror, stage.workers.count);
      const storage = { bytes: mirror.size, ...storagePrices(stage, mirror) };
      return [name, { worker, every, upstream: literal(upstream), revision, storage }];
    }),
  );
}

import type { Command } from "commander";
import type { Purge } from "../../operations/mirror/purge";
import { plural, printable } from "../../support/wording";
import { inspectCommand, type InspectFlags } from "../inspect";
import { printResult } from "../output";
import { withProgress } from "../progress";
import { openProject } from "../target";
import { paragraphs, table } from "../text";

interface Flags extends InspectFlags {
  readonly yes?: boolean;
}

export function register(program: Command): void {
  inspectCommand(program, "purge", "remove files from the CDN's caches")
    .argument("<path...>", "a path or a URL, which may end in *")
    .option("--yes", "allow /*, the whole cache")
    .action(run);
}

async function run(given: string[], flags: Flags): Promise<void> {
  const { purgePaths } = await import("../../operations/mirror/paths");
  const paths = purgePaths(given, { all: flags.yes });

  const { outputs } = await import("../../toolkit/engine/inspect");
  const { purge } = await import("../../operations/mirror/purge");
  const { accessOf, stageOfSite } = await import("../../operations/mirror/stage");
  const { withTarget } = await import("../../operations/target");
  const project = await openProject(flags);
  const stage = stageOfSite(project, flags.stage);
  const result = await withProgress(flags, ({ onEvent, signal }) =>
    withTarget(
      project,
      stage.name,
      async (target) => {
        const deployed = await outputs(target, { onEvent, signal });
        return purge(deployed.outputs[`${stage.name}-delivery`], accessOf(stage, target), paths);
      },
      signal,
    ),
  );
  printResult(flags, result, render(result));
}

function render({ invalidation, paths, widened }: Purge): string {
  const notes = widened.map(({ given, path }) =>
    printable(`CloudFront cannot purge a path that holds ~, so ${given} became ${path}`),
  );
  const listed = table(
    paths.map((path) => [path]),
    "  ",
  );
  return paragraphs(
    notes.join("\n"),
    `Started invalidation ${invalidation} of ${plural(paths.length, "path")}, which can take a few minutes:\n${listed}`,
  );
}

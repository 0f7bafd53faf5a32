import type { Command } from "commander";
import { type StageResources, words } from "../../operations/results";
import { plural } from "../../support/wording";
import { notDeployedNote, paragraphs, table } from "../format";
import { appOption, type CommonFlags, repeated, stackOption, stageCommand } from "../options";
import { printResult } from "../output";
import { withProgress } from "../progress";

interface Flags extends CommonFlags {
  readonly stack?: string[];
  readonly type?: string[];
  readonly tag?: string[];
}

export function register(program: Command): void {
  stageCommand(program, "resources", "list what is deployed, across a stage's stacks")
    .addOption(appOption())
    .argument("[address]", "only addresses like this; * and ? are wildcards")
    .addOption(stackOption())
    .option("--type <type>", "only this type, such as 'aws_s3_*'; repeatable", repeated)
    .option("--tag <key[=value]>", "only with this tag; repeat to require several", repeated)
    .action(async (address: string | undefined, flags: Flags) => {
      const { resources } = await import("../../operations/resources");
      const filters = { address, stacks: flags.stack, types: flags.type, tags: flags.tag };
      const found = await withProgress({ ...flags, ...filters }, resources);
      printResult(flags, found, render(found));
    });
}

function render({ resources, notDeployed }: StageResources): string {
  const rows = resources.map(({ stack, address, id }) => [stack, address, words(id)]);
  return paragraphs(
    rows.length > 0 && table([["STACK", "ADDRESS", "ID"], ...rows]),
    rows.length > 0 ? `${plural(rows.length, "resource")}.` : "No resources found.",
    notDeployedNote(notDeployed),
  );
}

import type { Command } from "commander";
import type { StageResources } from "../../toolkit/engine/inspect";
import { words } from "../../toolkit/review/values";
import { plural } from "../../support/wording";
import { inspect, inspectCommand, type InspectFlags } from "../inspect";
import { appOption, repeated } from "../options";
import { printResult } from "../output";
import { notDeployedNote, paragraphs, table } from "../text";

interface Flags extends InspectFlags {
  readonly stack?: string[];
  readonly type?: string[];
  readonly tag?: string[];
}

export function register(program: Command): void {
  inspectCommand(program, "resources", "list what is deployed, across a stage's stacks")
    .addOption(appOption())
    .argument("[address]", "only addresses like this; * and ? are wildcards")
    .option("--stack <name>", "only this stack; repeatable", repeated)
    .option("--type <type>", "only this type, such as 'aws_s3_*'; repeatable", repeated)
    .option("--tag <key[=value]>", "only with this tag; repeat to require several", repeated)
    .action(async (address: string | undefined, flags: Flags) => {
      const filters = { address, stacks: flags.stack, types: flags.type, tags: flags.tag };
      const found = await inspect(flags, ({ resources }, target, io) => resources(target, filters, io));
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

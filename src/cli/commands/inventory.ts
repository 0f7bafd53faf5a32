// The commands that list what a deployed stage holds, and what was done to it.
import { type Command, InvalidArgumentError } from "commander";
import {
  type History,
  type RunRecord,
  spelled,
  type StageOutputs,
  type StageResources,
  words,
} from "../../operations/results";
import { duration, plural, printable } from "../../support/wording";
import { notDeployedNote, nothingDeployed, paragraphs, showTime, table } from "../format";
import { appOption, type CommonFlags, repeated, stackOption, stageCommand } from "../options";
import { printResult } from "../output";
import { withProgress } from "../progress";

interface ResourceFlags extends CommonFlags {
  readonly stack?: string[];
  readonly type?: string[];
  readonly tag?: string[];
}

export function addResources(program: Command): void {
  stageCommand(program, "resources", "list what is deployed, across a stage's stacks")
    .addOption(appOption())
    .argument("[address]", "only addresses like this; * and ? are wildcards")
    .addOption(stackOption())
    .option("--type <type>", "only this type, such as 'aws_s3_*'; repeatable", repeated)
    .option("--tag <key[=value]>", "only with this tag; repeat to require several", repeated)
    .action(async (address: string | undefined, flags: ResourceFlags) => {
      const { resources } = await import("../../operations/inventory");
      const filters = { address, stacks: flags.stack, types: flags.type, tags: flags.tag };
      const found = await withProgress({ ...flags, ...filters }, resources);
      printResult(flags, found, renderResources(found));
    });
}

function renderResources({ resources, notDeployed }: StageResources): string {
  const rows = resources.map(({ stack, address, id }) => [stack, address, words(id)]);
  return paragraphs(
    rows.length > 0 && table([["STACK", "ADDRESS", "ID"], ...rows]),
    rows.length > 0 ? `${plural(rows.length, "resource")}.` : "No resources found.",
    notDeployedNote(notDeployed),
  );
}

export function addOutputs(program: Command): void {
  stageCommand(program, "outputs", "show every stack's outputs, with sensitive ones masked")
    .addOption(appOption())
    .action(async (flags: CommonFlags) => {
      const found = await withProgress(flags, (await import("../../operations/inventory")).outputs);
      printResult(flags, found, renderOutputs(found));
    });
}

function renderOutputs({ stage, outputs, notDeployed }: StageOutputs): string {
  const stacks = Object.entries(outputs).map(([stack, values]) => {
    const rows = Object.entries(values).map(([name, value]) => [name, spelled(value)]);
    return `${printable(stack)}\n${table(rows.length > 0 ? rows : [["(no outputs)"]], "  ")}`;
  });
  return stacks.length > 0 ? paragraphs(...stacks, notDeployedNote(notDeployed)) : nothingDeployed(stage);
}

export function addHistory(program: Command): void {
  stageCommand(program, "history", "show who ran what, when, and how it ended")
    .option("--limit <number>", "how many runs to show (default: 20)", parseLimit)
    .action(async (flags: CommonFlags) => {
      const found = await withProgress(flags, (await import("../../operations/inventory")).history);
      printResult(flags, found, renderHistory(found));
    });
}

function parseLimit(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("A limit is a whole number from 1.");
}

function renderHistory({ stage, runs, unreadable }: History): string {
  if (runs.length + unreadable.length === 0) return `No run of ${printable(stage)} is recorded.`;
  return paragraphs(
    ...runs.map(describeRun),
    unreadable.length > 0 && `Damaged, or written by a later version: ${printable(unreadable.join(", "))}.`,
  );
}

function describeRun({ startedAt, operation, result, seconds, who, git, reason, stacks }: RunRecord): string {
  const counts = (planned: object): string =>
    Object.entries(planned)
      .map(([action, number]) => `${number} to ${action}`)
      .join(", ");
  const lines = [
    `${showTime(startedAt)}  ${operation} ${result} after ${duration(seconds)}`,
    `  by ${who.user}@${who.host}${who.arn ? ` as ${who.arn}` : ""}`,
    ...(git
      ? [`  at commit ${git.commit.slice(0, 12)}${git.dirty ? ", with uncommitted changes" : ""}`]
      : []),
    ...(reason ? [`  ${reason}`] : []),
  ].map(printable);
  const rows = stacks.map((stack) => [stack.name, stack.result, counts(stack.planned)]);
  return [...lines, table(rows, "    ")].join("\n").trimEnd();
}

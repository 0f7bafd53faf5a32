import { type Command, InvalidArgumentError } from "commander";
import type { History, RunRecord } from "../../operations/results";
import { duration, printable } from "../../support/wording";
import { paragraphs, showTime, table } from "../format";
import { type CommonFlags, stageCommand } from "../options";
import { printResult } from "../output";
import { withProgress } from "../progress";

export function register(program: Command): void {
  stageCommand(program, "history", "show who ran what, when, and how it ended")
    .option("--limit <number>", "how many runs to show (default: 20)", parseLimit)
    .action(async (flags: CommonFlags) => {
      const found = await withProgress(flags, (await import("../../operations/history")).history);
      printResult(flags, found, render(found));
    });
}

function parseLimit(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("A limit is a whole number from 1.");
}

function render({ stage, runs, unreadable }: History): string {
  if (runs.length + unreadable.length === 0) return `No run of ${printable(stage)} is recorded.`;
  return paragraphs(
    ...runs.map(describe),
    unreadable.length > 0 && `Damaged, or written by a later version: ${printable(unreadable.join(", "))}.`,
  );
}

function describe({ startedAt, operation, result, seconds, who, git, reason, stacks }: RunRecord): string {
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

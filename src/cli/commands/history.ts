import { type Command, InvalidArgumentError } from "commander";
import type { History, RunRecord } from "../../toolkit/engine/inspect";
import { duration, printable } from "../../support/wording";
import { inspect, inspectCommand, type InspectFlags } from "../inspect";
import { printResult } from "../output";
import { paragraphs, showTime, table } from "../text";

export function register(program: Command): void {
  inspectCommand(program, "history", "show who ran what, when, and how it ended")
    .option("--limit <number>", "how many runs to show (default: 20)", parseLimit)
    .action(async (flags: InspectFlags & { readonly limit?: number }) => {
      const found = await inspect(flags, ({ history }, target) => history(target, { limit: flags.limit }));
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

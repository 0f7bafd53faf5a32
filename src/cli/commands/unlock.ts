import type { Command } from "commander";
import type { UnlockResult } from "../../operations/results";
import { printable } from "../../support/wording";
import { paragraphs, showLock, table } from "../format";
import { type CommonFlags, stackOption, stageCommand, yesOption } from "../options";
import { printResult } from "../output";
import { withProgress } from "../progress";
import { confirmRows } from "../terminal";

const KINDS = { dynamodb: "DynamoDB", s3: ".tflock", local: "local" };

export function register(program: Command): void {
  stageCommand(
    program,
    "unlock",
    "release the locks of a killed run, and list what it left outside the state",
  )
    .addOption(stackOption())
    .addOption(yesOption())
    .action(run);
}

async function run(flags: CommonFlags & { readonly stack?: string[] }): Promise<void> {
  const { unlock } = await import("../../operations/unlock");
  const question = "Releasing the lock of a run that is still alive can corrupt its state. Release?";
  const result = await withProgress(flags, (options) =>
    unlock({
      ...options,
      stacks: flags.stack,
      approve(locks) {
        const rows = locks.map((lock) => [lock.stack, KINDS[lock.kind], showLock(lock)]);
        return confirmRows(rows, question, options);
      },
    }),
  );
  printResult(flags, result, render(result));
}

function render({ released, orphans, unsearched }: UnlockResult): string {
  const stacks = [...new Set(released.map(({ stack }) => stack))];
  const listed = (heading: string, rows: string[][]): string | false =>
    rows.length > 0 && `${heading}\n${table(rows, "  ")}`;
  return paragraphs(
    stacks.length > 0 ? `Unlocked ${printable(stacks.join(", "))}.` : "No lock is held.",
    listed(
      "These carry a stack's tags but are in no state. Import or delete them before the next apply:",
      orphans.map(({ stack, arn }) => [stack, arn]),
    ),
    listed(
      "Not searched for resources outside the state:",
      unsearched.map(({ stack, reason }) => [stack, reason]),
    ),
    orphans.length + unsearched.length === 0 && "Found no tagged resource outside the state.",
  );
}

import type { Command } from "commander";
import type { Lock, UnlockResult } from "../../toolkit/engine/inspect";
import { printable } from "../../support/wording";
import { inspect, inspectCommand, type InspectFlags } from "../inspect";
import { repeated, yesOption } from "../options";
import { printResult } from "../output";
import { confirm } from "../terminal";
import { paragraphs, showLock, table } from "../text";

interface Flags extends InspectFlags {
  readonly stack?: string[];
  readonly yes?: boolean;
}

const KINDS = { dynamodb: "DynamoDB", s3: ".tflock", local: "local" };

export function register(program: Command): void {
  inspectCommand(
    program,
    "unlock",
    "release the locks of a killed run, and list what it left outside the state",
  )
    .option("--stack <name>", "only this stack; repeatable", repeated)
    .addOption(yesOption())
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  const result = await inspect(flags, ({ unlock }, target, io) => {
    const approve = (locks: readonly Lock[]): Promise<boolean> => {
      console.error(table(locks.map((lock) => [lock.stack, KINDS[lock.kind], showLock(lock)])));
      const question = "Releasing the lock of a run that is still alive can corrupt its state. Release?";
      return confirm(question, { yes: flags.yes, signal: io.signal });
    };
    return unlock(target, { approve, stacks: flags.stack, ...io });
  });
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

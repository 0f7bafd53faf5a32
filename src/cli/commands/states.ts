// The commands that mend a stage's states and locks.
import type { Command } from "commander";
import type { UnlockResult } from "../../operations/results";
import { plural, printable } from "../../support/wording";
import { paragraphs, showLock, table } from "../format";
import { type CommonFlags, stackOption, stageCommand, yesOption } from "../options";
import { printResult } from "../output";
import { withProgress } from "../progress";
import { confirmRows } from "../terminal";

const LOCK_KINDS = { dynamodb: "DynamoDB", s3: ".tflock", local: "local" };

export function addUnlock(program: Command): void {
  stageCommand(
    program,
    "unlock",
    "release the locks of a killed run, and list what it left outside the state",
  )
    .addOption(stackOption())
    .addOption(yesOption())
    .action(runUnlock);
}

async function runUnlock(flags: CommonFlags & { readonly stack?: string[] }): Promise<void> {
  const { unlock } = await import("../../operations/states");
  const question = "Releasing the lock of a run that is still alive can corrupt its state. Release?";
  const result = await withProgress(flags, (options) =>
    unlock({
      ...options,
      stacks: flags.stack,
      approve(locks) {
        const rows = locks.map((lock) => [lock.stack, LOCK_KINDS[lock.kind], showLock(lock)]);
        return confirmRows(rows, question, options);
      },
    }),
  );
  printResult(flags, result, renderUnlock(result));
}

function renderUnlock({ released, orphans, unsearched }: UnlockResult): string {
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

export function addStates(program: Command): void {
  stageCommand(program, "move-state", "move the states of stacks whose backend or name has changed")
    .addOption(yesOption())
    .action(move);
  stageCommand(program, "push-state", "store a state that a failed run kept in a file")
    .argument("[file...]", "rescued states from another machine; those on this one are found")
    .addOption(yesOption())
    .action(push);
  stageCommand(
    program,
    "forget-state",
    "go on without a state that is lost, unpushed or in an earlier backend",
  )
    .addOption(stackOption())
    .addOption(yesOption())
    .action(forget);
}

async function move(flags: CommonFlags): Promise<void> {
  const { moveState } = await import("../../operations/states");
  const result = await withProgress(flags, (options) =>
    moveState({ ...options, approve: (moves) => confirmRows(moves.map(transfer), "Move?", options) }),
  );
  const lines = result.moved.map(({ stack, to, kept }) => [
    `The state of ${stack} is in ${to}. The old copy is ${kept}.`,
  ]);
  printResult(flags, result, table(lines) || "No state needs moving.");
}

async function push(files: string[], flags: CommonFlags): Promise<void> {
  const { pushState } = await import("../../operations/states");
  const result = await withProgress(flags, (options) =>
    pushState({
      ...options,
      files,
      approve: (pushes) =>
        confirmRows(
          pushes.map((each) => transfer({ ...each, from: each.file })),
          "Push?",
          options,
        ),
    }),
  );
  const lines = result.pushed.map(({ stack, to }) => [`The state of ${stack} is stored in ${to}.`]);
  printResult(flags, result, table(lines) || "No rescued state needs pushing.");
}

function transfer(state: { stack: string; resources: number; from: string; to: string }): string[] {
  return [state.stack, plural(state.resources, "resource"), `${state.from} -> ${state.to}`];
}

const FORGOTTEN_KINDS = {
  former: "in an earlier backend",
  lost: "lost",
  rescued: "never pushed",
  unstored: "never stored",
};

async function forget(flags: CommonFlags & { readonly stack?: string[] }): Promise<void> {
  const { forgetState } = await import("../../operations/states");
  const question =
    "What only these states record keeps running, and the next apply makes it again. Forget them?";
  const { forgotten } = await withProgress(flags, (options) =>
    forgetState({
      ...options,
      stacks: flags.stack,
      approve(states) {
        const rows = states.map(({ stack, kind, address }) => [stack, FORGOTTEN_KINDS[kind], address]);
        return confirmRows(rows, question, options);
      },
    }),
  );
  const text = `Forgot ${plural(forgotten.length, "state")}. Nothing was deleted.`;
  printResult(flags, { forgotten }, forgotten.length > 0 ? text : "There is nothing to forget.");
}

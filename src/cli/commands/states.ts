import type { Command } from "commander";
import type { Forgotten } from "../../toolkit/engine/states/forget";
import type { Move } from "../../toolkit/engine/states/move";
import type { Push } from "../../toolkit/engine/states/push";
import { plural } from "../../support/wording";
import { inspect, inspectCommand, type InspectFlags } from "../inspect";
import { repeated, yesOption } from "../options";
import { printResult } from "../output";
import { confirm } from "../terminal";
import { table } from "../text";

interface Flags extends InspectFlags {
  readonly stack?: string[];
  readonly yes?: boolean;
}

export function register(program: Command): void {
  inspectCommand(program, "move-state", "move the states of stacks whose backend or name has changed")
    .addOption(yesOption())
    .action(move);
  inspectCommand(program, "push-state", "store a state that a failed run kept in a file")
    .argument("[file...]", "rescued states from another machine; those on this one are found")
    .addOption(yesOption())
    .action(push);
  inspectCommand(
    program,
    "forget-state",
    "go on without a state that is lost, unpushed or in an earlier backend",
  )
    .option("--stack <name>", "only this stack; repeatable", repeated)
    .addOption(yesOption())
    .action(forget);
}

/** Lists what a command would do, and asks. */
function asking<T>(question: string, row: (each: T) => string[], { yes }: Flags, signal?: AbortSignal) {
  return (all: readonly T[]): Promise<boolean> => {
    console.error(table(all.map(row)));
    return confirm(question, { yes, signal });
  };
}

const transfer = (stack: string, resources: number, from: string, to: string): string[] => [
  stack,
  plural(resources, "resource"),
  `${from} -> ${to}`,
];

async function move(flags: Flags): Promise<void> {
  const { moveStates } = await import("../../toolkit/engine/states/move");
  const row = ({ stack, resources, from, to }: Move): string[] => transfer(stack, resources, from, to);
  const moved = await inspect(flags, (_, target, io) =>
    moveStates(target, { ...io, approve: asking("Move?", row, flags, io.signal) }),
  );
  const lines = moved.map(({ stack, to, kept }) => [
    `The state of ${stack} is in ${to}. The old copy is ${kept}.`,
  ]);
  printResult(flags, { moved }, table(lines) || "No state needs moving.");
}

async function push(files: string[], flags: Flags): Promise<void> {
  const { pushStates } = await import("../../toolkit/engine/states/push");
  const row = ({ stack, resources, file, to }: Push): string[] => transfer(stack, resources, file, to);
  const pushed = await inspect(flags, (_, target, io) =>
    pushStates(target, { ...io, files, approve: asking("Push?", row, flags, io.signal) }),
  );
  const lines = pushed.map(({ stack, to }) => [`The state of ${stack} is stored in ${to}.`]);
  printResult(flags, { pushed }, table(lines) || "No rescued state needs pushing.");
}

const KINDS = {
  former: "in an earlier backend",
  lost: "lost",
  rescued: "never pushed",
  unstored: "never stored",
};

async function forget(flags: Flags): Promise<void> {
  const { forgetStates } = await import("../../toolkit/engine/states/forget");
  const row = ({ stack, kind, address }: Forgotten): string[] => [stack, KINDS[kind], address];
  const question =
    "What only these states record keeps running, and the next apply makes it again. Forget them?";
  const forgotten = await inspect(flags, (_, target, io) =>
    forgetStates(target, { ...io, stacks: flags.stack, approve: asking(question, row, flags, io.signal) }),
  );
  const text = `Forgot ${plural(forgotten.length, "state")}. Nothing was deleted.`;
  printResult(flags, { forgotten }, forgotten.length > 0 ? text : "There is nothing to forget.");
}

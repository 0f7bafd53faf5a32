import type { Command } from "commander";
import { UserError } from "../support/errors";

/** What habit from cdktf or Terraform types. By spelling alone, `diff` would be taken for `drift`. */
const OURS = new Map([
  ["deploy", "apply"],
  ["diff", "plan"],
  ["validate", "check"],
  ["force-unlock", "unlock"],
  ["version", "--version"],
]);

/** Commander answers `help plna` and `plna --help` with its list of commands. To `plna` it suggests one. */
export function withoutHelpOnUnknown(program: Command, words: string[]): string[] {
  const [name = "-"] = words[0] === "help" ? words.slice(1) : words;
  const isKnown = name === "help" || program.commands.some((command) => command.name() === name);
  return isKnown || name.startsWith("-") ? words : [name];
}

/** Refuses the first words that commander would misread. */
export function refuseHabits([first = ""]: readonly string[]): void {
  const ours = OURS.get(first);
  if (ours)
    throw new UserError("invalid-argument", {
      message: `Unknown command '${first}'.`,
      fix: `Use mirrorform ${ours}.`,
    });
  const [option] = /^--(stage|site|json)\b/.exec(first) ?? [];
  if (option)
    throw new UserError("invalid-argument", {
      message: `${option} belongs to a command.`,
      fix: "Put the command first.",
    });
}

/** Follows each of commander's complaints with where to read on. */
export function pointToHelp(command: Command, path = command.name()): void {
  command.showHelpAfterError(`Usage: ${path} ${command.usage()}\nRun ${path} --help for more.`);
  for (const each of command.commands) pointToHelp(each, `${path} ${each.name()}`);
}

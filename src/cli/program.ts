import { readFileSync } from "node:fs";
import { Command } from "commander";
import { packagePath } from "../support/package";

/** The functions that add the commands, by their heading in the help. */
type Groups = Readonly<Record<string, readonly ((program: Command) => void)[]>>;

export function createProgram(groups: Groups): Command {
  const { version, description } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as {
    version: string;
    description: string;
  };
  const program = new Command("mirrorform")
    .description(description)
    .version(version)
    .enablePositionalOptions();
  for (const [heading, commands] of Object.entries(groups)) {
    program.commandsGroup(heading);
    for (const add of commands) add(program);
  }
  return program.helpCommand("help [command]", "explain a command and its options");
}

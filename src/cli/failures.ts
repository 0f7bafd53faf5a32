import { type Command, CommanderError } from "commander";
import { UserError } from "../support/errors";
import { pointToHelp, refuseHabits, withoutHelpOnUnknown } from "./hints";
import { outliveOutput, printFailure } from "./output";

/** Runs the command line so that, under `--json`, any failure leaves one document on standard output. */
export async function runProgram(program: Command): Promise<void> {
  outliveOutput();
  throwInsteadOfExiting(program);
  pointToHelp(program);
  try {
    const words = withoutHelpOnUnknown(program, process.argv.slice(2));
    refuseHabits(words);
    await program.parseAsync(words, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) {
      if (wantsJson(process.argv.slice(2))) printFailure(error);
      throw error;
    }
    // Commander has printed its help, version or complaint.
    process.exitCode = error.exitCode;
    if (error.exitCode !== 0 && wantsJson(process.argv.slice(2)))
      printFailure(new UserError("invalid-argument", { message: error.message.replace(/^error: /, "") }));
  }
}

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride().commands.forEach(throwInsteadOfExiting);
}

/** Read from the words, since a mistake among them ends the parsing early. What follows `--` is not ours. */
function wantsJson(words: readonly string[]): boolean {
  const ours = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  return ours.some(
    (word, index) =>
      word === "--json" || word === "--format=json" || (word === "--format" && ours[index + 1] === "json"),
  );
}

import { SHELL_SCRIPT } from "../../../support/secrets/redact";
import { joinLines, QUOTED, writtenWords } from "./shell-words";

const OPERATOR = /&&|\|\|?|;|&$|^\d?[<>]+|[<>]+(?!=)|^#$|^\(|^~(?=\/|$)/;
/** Within `--match=a|b`, or the `&` and `;` of a URL, the character is meant for the program. */
const FOR_THE_PROGRAM = /^(?!.*(&&|\|\|))(-[\w-]+=.*|\w+:\/\/[^|<>]*)[^;&|<>]$/;
/** Not in lower case: `$releasever` and its kin are for the program. */
const EXPANSION = /\$(?:[A-Z_][A-Z\d_]*(?![a-z])|\{\w*\}?|\()|`/;
const BUILTIN = /^(cd|export|source|\.|set|exec|umask|ulimit|if|for|while|until|\w+=)(?=$|(?<==))/;
/** Programs that don't expand wildcards themselves, unlike rsync, tar and find. */
const TAKES_FILES = /^(rm|cp|mv|ln|ls|cat|chmod|chown|touch|gzip|sha\d+sum)$/;

/** The text with a `'` in place of each piece that is quoted or escaped. */
export const unquotedPart = (text: string): string => text.replace(QUOTED, "'");

/** The first piece of a command that only a shell would understand, if it has one. */
export function shellSyntax(command: string): string | undefined {
  const words = writtenWords(command) ?? [];
  const [program = ""] = words;
  const found = words.map((word, index) => {
    const bare = unquotedPart(word);
    // find ends the command of -exec with it.
    if (bare === ";" && words.some((each) => each.startsWith("-exec"))) return undefined;
    // A script in double quotes is for its own interpreter to expand.
    const isScript =
      SHELL_SCRIPT.test(command) || /^-[a-z]*[ce]$/.test(words[index - 1] ?? "") || program === "ssh";
    const expanded = word.replace(QUOTED, (piece) => (piece.startsWith('"') && !isScript ? piece : "'"));
    return (
      (FOR_THE_PROGRAM.test(bare) ? undefined : OPERATOR.exec(bare)) ??
      EXPANSION.exec(expanded) ??
      (TAKES_FILES.test(program) ? /\*/.exec(bare) : undefined)
    );
  });
  return [BUILTIN.exec(program), ...found].find(Boolean)?.[0];
}

/** Whether a line starts another command. One that is indented, or starts with an option or a URL, doesn't. */
export function hasSecondCommand(command: string): boolean {
  return /\n(?![\s'-]|\w+:\/\/)/.test(unquotedPart(joinLines(command)));
}

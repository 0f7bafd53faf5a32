import { posix } from "node:path";
import type { Mirror } from "../../site/model";
import { splitWords } from "../../site/schema/shell-words";

/** tunasync drops empty words, so this stands for one until the wrapper puts it back. */
const EMPTY_WORD = "@mirrorform-empty@";

/** The words of a command, with each `./file` of the site at its place below the host's configuration folder. */
export function commandWords(command: string, { shipped }: Mirror, config: string): string[] {
  const isShipped = (word: string): boolean =>
    word.startsWith("./") && Object.hasOwn(shipped, posix.normalize(word));
  const words = splitWords(command);
  if (words === undefined) throw new Error(`A quote is open in ${JSON.stringify(command)}.`);
  return words.map((word) => (isShipped(word) ? posix.join(config, "site", word) : word));
}

/** Text that tunasync's go-shlex splits into these words. It is never unbalanced, which would panic the worker. */
export function commandLine(words: readonly string[]): string {
  const quote = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
  return words.map((word) => quote(word || EMPTY_WORD)).join(" ");
}

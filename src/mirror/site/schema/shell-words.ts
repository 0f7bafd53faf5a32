const WORD = /(?:[^\s'"\\]|\\[^]|'[^']*'|"(?:[^"\\]|\\[^])*")+|(\S)/g;
/** An escaped character, or text in single or in double quotes. */
export const QUOTED = /\\([^])|'([^']*)'|"((?:[^"\\]|\\[^])*)"/g;

/** The command without the line ends that a backslash continues. */
export function joinLines(command: string): string {
  return command.replace(QUOTED, (piece) => (piece === "\\\n" ? "" : piece));
}

/** The words of a command with their quotes still on, or nothing if a quote is open. */
export function writtenWords(command: string): string[] | undefined {
  const matches = [...joinLines(command).matchAll(WORD)];
  return matches.some(([, stray]) => stray !== undefined) ? undefined : matches.map(([word]) => word);
}

export function unquote(word: string): string {
  return word.replace(
    QUOTED,
    (_, escaped?: string, single?: string, double = "") =>
      escaped ?? single ?? String(double).replace(/\\(["\\])/g, "$1"),
  );
}

/** Splits a command as tunasync does: quotes and backslashes count, and nothing is expanded. Nothing if a quote is open. */
export function splitWords(command: string): string[] | undefined {
  return writtenWords(command)?.map(unquote);
}

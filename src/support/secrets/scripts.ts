// Finds secrets in user data and other scripts, where nothing marks them as sensitive.
import { TOKENS } from "./redact";

// A value that starts like a variable, a path or an ARN says where the secret is, and is none itself.
const ASSIGNMENT =
  /(?:password|passwd|secret|token|(?:api|access|secret)_?key)["']? ?[=:] ?["']?(?!arn:|resolve:|required\b|optional\b)[a-z0-9][^\s"'$(]{5,}(?=[\s"']|$)/i;
/** Recognizable tokens, and what is likely to be a secret in a script. */
export const IN_SCRIPTS: typeof TOKENS = [
  ...TOKENS,
  ["a URL with a password", /:\/\/[^\s/:@]{1,256}:[^\s/@$]{1,256}@/],
  ["a password or token", ASSIGNMENT],
];

/** Returns the texts without what looks like a secret. Each secret gets a number, so that a change to one still shows. */
export function withoutSecrets(texts: readonly (string | undefined)[]): (string | undefined)[] {
  const seen: string[] = [];
  return texts.map((text) =>
    IN_SCRIPTS.reduce(
      (rest, [name, { source, flags }]) =>
        rest?.replace(new RegExp(`(?:${source})\\S*`, `${flags}g`), (secret) => {
          if (!seen.includes(secret)) seen.push(secret);
          return `(hidden ${seen.indexOf(secret) + 1}, ${name})`;
        }),
      text,
    ),
  );
}

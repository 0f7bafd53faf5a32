// What a secret looks like when nothing marks it as one.

/** Sure signs of a secret, each with its name. */
export const SHAPES: [string, RegExp][] = [
  ["an AWS access key", /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/],
  ["a private key", /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[^]*?(?:-----END [A-Z ]{0,20}KEY|$)/],
  ["an access token", /\b(?:gh[pousr]_\w{36}|github_pat_\w{22}|glpat-[\w-]{20}|xox[abp]-\d[\w-]{10})/],
];

// A value that starts like a variable, a path or an ARN says where the secret is, and is none itself.
const ASSIGNMENT =
  /(?:password|passwd|secret|token|(?:api|access|secret)_?key)["']? ?[=:] ?["']?(?!arn:|resolve:|required\b|optional\b)[a-z0-9][^\s"'$(]{5,}(?=[\s"']|$)/i;
/** Those, and the likely signs. */
export const IN_SCRIPTS: [string, RegExp][] = [
  ...SHAPES,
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

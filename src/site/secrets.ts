import type { Problem } from "../core/errors";

// What follows the colon is a port, not a password, when it is all digits: https://host:8443/@scope/.
const USER_AND_COLON = String.raw`://[^\s/:["]{0,256}:(?!\d+(?:[/\s"]|$))`;
const IN_AUTHORITY = new RegExp(`${USER_AND_COLON}(?:\\S{0,512}|[^/@\\n]{0,512})@`, "g");
const IN_QUERY = /([?&;](?:password|passwd|pwd|pass|secret|(?:access_|private_)?token)=)[^]+/i;
const CUT_SHORT = new RegExp(`(${USER_AND_COLON})[^]+`);

export const PASSWORD_IN_URL: Problem = {
  message: "This URL holds a password, which would be copied to the Terraform state and to every worker.",
  fix: "Remove it from the URL. A job can name a secret instead.",
};

export const NOT_A_SECRET: Problem = {
  message: "A secret is never written in the site file.",
  fix: "Store it in AWS and name it, as in { ssm: /mirror/password } or { secretsManager: mirror/password }.",
};

/** The start and end offsets of each URL's `://user:password@`. */
export function passwordSpans(text: string): [number, number][] {
  return [...text.matchAll(IN_AUTHORITY)].map((match) => [match.index, match.index + match[0].length]);
}

export function holdsPassword(text: string): boolean {
  return text.search(IN_AUTHORITY) >= 0 || IN_QUERY.test(text);
}

/** Such text needs no pattern with Unicode classes, each of which takes milliseconds to compile. */
export function isPlainAscii(text: string): boolean {
  return /^[ -~]*$/.test(text);
}

/** The only way for a user's text to enter a message: one short line, with nothing that could be a password. */
export function quote(text: string): string {
  const scheme = /^[a-z][a-z+]*:\/\//i.exec(text)?.[0] ?? "";
  const host = text.lastIndexOf("@");
  const hasUserAndPassword = host > 0 && text.slice(scheme.length, host).includes(":");
  const safe = (hasUserAndPassword ? `${scheme}***${text.slice(host)}` : text)
    .replace(CUT_SHORT, "$1***")
    .replace(IN_QUERY, "$1***");
  const quoted = JSON.stringify(safe.length > 80 ? `${safe.slice(0, 77)}...` : safe);
  if (isPlainAscii(quoted)) return quoted;
  return quoted.replace(
    /(?! )[\p{C}\p{Z}]/gu,
    (invisible) => `\\u{${invisible.codePointAt(0)?.toString(16)}}`,
  );
}

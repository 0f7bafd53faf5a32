import type { Problem } from "../errors";
import { KNOWN_TOKEN, namesSecret, redact, redactNamed, VARIABLE } from "./redact";

// What follows the colon is a port, not a password, when it is all digits: https://host:8443/@scope/.
const USER_AND_COLON = String.raw`://[^\s/:["]{0,256}:(?!\d+(?:[/\s"]|$)|${VARIABLE}@)`;
const IN_AUTHORITY = new RegExp(`${USER_AND_COLON}(?:\\S{0,512}|[^/@\\n]{0,512})@`, "g");
const IN_QUERY =
  /([?&;](?:password|passwd|pwd|pass|secret|(?:access_|private_)?token)=)(?!["']*\$[{A-Z])[^]+/i;
const CUT_SHORT = new RegExp(`(${USER_AND_COLON})[^]+`);
/** To docker this is a user and a group, and only to the likes of curl a user and a password. */
const USER_AND_GROUP = /^(-u|--user)[ =]?[\w.-]+:[\w.-]+$/;

export type Refusal = Required<Pick<Problem, "message" | "fix">>;

/** The refusal of a secret that is written out. It shows nothing of the value. */
export function leak(fix: string): Refusal {
  return {
    message: "This looks like a secret, and would be copied to the Terraform state and to reports.",
    fix,
  };
}

const NAME_IT =
  "A job can name a secret instead, as in rsync: { password: { ssm: /mirror/password } } or env: { TOKEN: { ssm: /mirror/token } }.";

export const PASSWORD_IN_URL: Problem = {
  message: "This URL holds a password, which would be copied to the Terraform state and to every worker.",
  fix: `Remove it from the URL. ${NAME_IT}`,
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

/** The refusal of text that no key may hold: a URL with a password, or a token that its issuer made recognizable. */
export function refuseAnywhere(text: string): Problem | undefined {
  if (holdsPassword(text)) return PASSWORD_IN_URL;
  return text.search(KNOWN_TOKEN) >= 0 ? leak(`Remove it. ${NAME_IT}`) : undefined;
}

/** Whether the text holds what looks like a secret. The site file refuses, and an import removes, by this one test. */
export function holdsSecret(text: string): boolean {
  return redact(text) !== text || holdsPassword(text);
}

/** `holdsSecret` for an address. In its path, a token can't be told from the name of a folder. */
export function addressHoldsSecret(address: string): boolean {
  return holdsPassword(address) || holdsSecret(address.replace(/^(\w+:\/\/[^/?#]*|[^/?#]*:)[^?#]*/, "$1"));
}

export function isSecretVariable(name: string, value: string): boolean {
  // Apart, so that the name can tell a checksum from a token and yet hides no start of the value.
  return namesSecret(name, value) || holdsSecret(`${name}= ${value}`);
}

/** Whether an argument is the value of the option before it. */
export function isValueOf(word: string, before = ""): boolean {
  return /^-[\w-]+$/.test(before) && !word.startsWith("-");
}

export function isSecretArgument(word: string, before?: string): boolean {
  const argument = isValueOf(word, before) ? `${before} ${word}` : word;
  return !USER_AND_GROUP.test(argument) && holdsSecret(argument);
}

/** Returns a user's text for a message: quoted, on one short line, and without anything that could be a password. */
export function quote(text: string): string {
  const scheme = /^[a-z][a-z+]*:\/\//i.exec(text)?.[0] ?? "";
  const host = text.lastIndexOf("@");
  const hasUserAndPassword = host > 0 && text.slice(scheme.length, host).includes(":");
  const safe = (hasUserAndPassword ? `${scheme}***${text.slice(host)}` : text)
    .replace(CUT_SHORT, "$1***")
    .replace(IN_QUERY, "$1***");
  const shown = redactNamed(safe);
  const quoted = JSON.stringify(shown.length > 80 ? `${shown.slice(0, 77)}...` : shown);
  return quoted.replace(
    /(?! )[\p{C}\p{Z}]/gu,
    (invisible) => `\\u{${invisible.codePointAt(0)?.toString(16)}}`,
  );
}

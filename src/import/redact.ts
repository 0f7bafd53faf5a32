import { holdsPassword, quote } from "../site/secrets";

const REMOVED = "REMOVED";

const SECRET_NAME =
  /passw(or)?d|passphrase|secret|token|credential|cookie|(api|access|private)key|(^|[^a-z])(pass|pwd?|key|auth|authorization|pat|sig|signature|webhook)($|[^a-z])/i;
/** These say where a secret is, or whether to use one. */
const ABOUT_A_SECRET = /[_-](file|path|dir|sock)$|authentication$/i;
const KNOWN_TOKEN =
  /-----BEGIN [A-Z ]*PRIVATE KEY[^]*|\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|pypi-AgE|sk-|AIza|eyJ)[\w.-]{16,}|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|(?<=\/bot)\d+:[\w-]{20,}|(?<=hooks\.slack\.com\/|\/webhooks?\/|hc-ping\.com\/)[^\s"']+/g;
/** tunasync expands nothing, so outside such a script `$TOKEN` may be the password itself. */
const SHELL_SCRIPT = /(?:^|[\s/])(?:ba|da|z)?sh\s+(?:-\w+\s+)*-[a-z]*c\s/;
const VARIABLE = String.raw`(?:(?:Bearer|Basic|token) )?\$(?:[A-Z_][A-Z\d_]*|\{\w+\})`;
/** A value that is one variable and no more holds no secret. */
const NOT_A_VARIABLE = String.raw`(?!(?:\\?["'])?${VARIABLE}["'\\]+(?:[\s;,}]|$)|${VARIABLE}(?:[\s;]|$))`;
const VALUE = String.raw`(?:"[^"]*"|'[^']*'|[^\s"'])+`;
const ASSIGNMENT = new RegExp(String.raw`(?<![\w-])([\w-]+)=`, "g");
const CUE = String.raw`(?:\b(?:Bearer|Basic)|\bsshpass\s+-p)\s+|\bsshpass\s+-p|(?:^|\s)(?:-u|--(?:proxy-)?user)[\s=]*["']?[^\s:,"']+[:,](?!\d+(?:\s|$))`;
const FLAG = new RegExp(String.raw`(?<![\w-])(--?[\w-]+)\s+(?=([^\s-]))`, "g");
const FIELD = /(?<![\w./-])([\w-]+)\\?["']?:\s*\\?["']?(?![\s/:])/g;
// Only a token is likely to stand alone before the @ of a web address.
const USER_INFO = /(?<=:\/\/)(?:[^\s/:@]*:(?!\d+(?:[/\s"']|$))\S*|(?<=https?:\/\/)[^\s/@]+)@/gi;
const BARE_LOGIN = /(?<=^|[\s="'])[\w.-]+:(?![/:])[^\s@]+@(?!sha256:)(?=[\w.-])/g;
const IN_QUERY = /\?[\w-]+=[^\s"'#]*/g;

/** Whether a variable, flag or field of this name would hold a secret. */
function namesSecret(name: string): boolean {
  return SECRET_NAME.test(name.replace(/([a-z])([A-Z])/g, "$1_$2")) && !ABOUT_A_SECRET.test(name);
}

/** The text with whatever looks like a password, token or key taken out. Nothing can recognize them all. */
export function redact(text: string): string {
  const guard = SHELL_SCRIPT.test(text) ? NOT_A_VARIABLE : "";
  const plain = text
    .replace(USER_INFO, "")
    .replace(BARE_LOGIN, "")
    .replace(IN_QUERY, withoutSecretParameters)
    .replace(KNOWN_TOKEN, REMOVED)
    .replace(new RegExp(`(${CUE})${guard}${VALUE}`, "g"), `$1${REMOVED}`)
    .replace(/(?<!sha256:)(?<![\w+])[\w+]{24,}={0,2}/g, (word) => (looksRandom(word) ? REMOVED : word));
  return [
    { cue: ASSIGNMENT, value: new RegExp(`^${guard}${VALUE}`) },
    { cue: FLAG, value: new RegExp(`^${guard}${VALUE}`) },
    { cue: FIELD, value: new RegExp(String.raw`^${guard}[^"'\\\n]+`) },
  ].reduce((rest, { cue, value }) => removeNamed(rest, cue, value), plain);
}

export function holdsSecret(text: string): boolean {
  return redact(text) !== text || holdsPassword(text);
}

export function isSecretVariable(name: string, value: string): boolean {
  return holdsSecret(value) || (namesSecret(name) && value !== "");
}

/** A name from the file, fit for a message. */
export function label(name: string): string {
  return quote(redact(name));
}

/** The site file refuses such a parameter whatever its value, so the name goes too. */
function withoutSecretParameters(query: string): string {
  const kept = query
    .slice(1)
    .split("&")
    .filter((parameter) => !namesSecret(parameter.replace(/=.*/, "")));
  return kept.length > 0 ? `?${kept.join("&")}` : "";
}

function removeNamed(text: string, cue: RegExp, value: RegExp): string {
  return [...text.matchAll(cue)].reduceRight((rest, { 0: match, 1: name = "", index }) => {
    const end = index + match.length;
    return namesSecret(name) ? rest.slice(0, end) + rest.slice(end).replace(value, REMOVED) : rest;
  }, text);
}

/** Words and version numbers seldom switch between letters and digits this often. */
function looksRandom(word: string): boolean {
  return !word.includes("_") && (word.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) >= 3;
}

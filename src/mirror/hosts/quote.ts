const PLAIN = /^[\w./:-]+$/;

/**
 * One bash word, always on one line of ASCII: it can end no here-document, YAML block or MIME part, and it
 * survives cloud-init's MIME decoder, which garbles other bytes.
 */
export function shellWord(text: string): string {
  if (PLAIN.test(text)) return text;
  const bytes = Buffer.from(text).toString("latin1");
  const escape = (byte: string): string => `\\x${byte.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `$'${bytes.replace(/[^ -~]|['\\]/g, escape)}'`;
}

/** One nginx argument, for a directive that expands no variables. */
export function nginxWord(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

/** nginx cannot escape `$` where it expands variables, so nginx.conf defines a variable that holds one. */
export function withoutNginxVariables(text: string): string {
  return text.replaceAll("$", () => "${dollar}");
}

/** systemd's quoting differs between settings, so units take only words that need none. */
export function plainWord(text: string): string {
  if (!PLAIN.test(text)) throw new Error(`${JSON.stringify(text)} would need quoting.`);
  return text;
}

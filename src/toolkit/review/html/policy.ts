import { createHash } from "node:crypto";

const hash = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** Should escaping ever fail, the browser still runs and loads nothing but the page's own style and scripts. */
export const onlyInline = (style: string, ...scripts: string[]): string =>
  `default-src 'none'; style-src ${hash(style)}; script-src ${scripts.map(hash).join(" ")}; base-uri 'none'; form-action 'none'`;

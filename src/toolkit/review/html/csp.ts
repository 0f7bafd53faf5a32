import { sha256 } from "../../../support/hash";

const hash = (text: string): string => `'sha256-${sha256(text, "base64")}'`;

/** Returns a Content-Security-Policy that allows only the page's own style and scripts, in case escaping ever fails. */
export const onlyInline = (style: string, ...scripts: string[]): string =>
  `default-src 'none'; style-src ${hash(style)}; script-src ${scripts.map(hash).join(" ")}; base-uri 'none'; form-action 'none'`;

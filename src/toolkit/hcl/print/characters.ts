import { escapeTags } from "../language";

/** Characters that a reader can't see or an editor may change. Joiners are left, as emoji and scripts need them. */
export const INVISIBLE = /(?![\t\n\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;
const NEEDS_ESCAPE = new RegExp(`["\\\\\\t\\n]|${INVISIBLE.source}`, "gu");
const ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", '"': '\\"', "\\": "\\\\" };

let graphemes: Intl.Segmenter | undefined;

/** Returns plain text as it is written between quotes. */
export function escapeQuoted(text: string): string {
  return escapeTags(text).replace(NEEDS_ESCAPE, (character) => {
    const hex = (character.codePointAt(0) ?? 0).toString(16);
    return (
      ESCAPES[character] ?? (hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`)
    );
  });
}

/** The width that `terraform fmt` aligns by: each token's grapheme clusters, with Indic conjuncts apart. */
export function columns(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  const segmenter = (graphemes ??= new Intl.Segmenter("en"));
  const tokens = text.split(/(^"|"$|\$?\$\{~?|%?%\{~?|[$%])|(?<=\p{M}\u200d?)(?=\p{Lo})/u).filter(Boolean);
  return tokens.reduce(
    (sum, token) => sum + (/^[ -~]*$/.test(token) ? token.length : [...segmenter.segment(token)].length),
    0,
  );
}

import { sha256 } from "../../support/hash";

export const MANIFEST = "manifest.json";

/** Literal text, or the length in bytes and the SHA-256 of some. */
type Piece = string | readonly [length: number, sha256: string];

function pieces(text: string, [value, ...others]: readonly string[]): Piece[] {
  if (value === undefined) {
    return [[Buffer.byteLength(text), sha256(text)]];
  }
  return text.split(value).flatMap((part, index) => [...(index > 0 ? [value] : []), ...pieces(part, others)]);
}

/**
 * Adds a manifest of checksums, by which a host knows that Terraform has uploaded every file. The `wired` values
 * may be placeholders, so they stay out of the checksums and are spelled out, to be swapped like any other.
 */
export function withManifest(
  config: Record<string, string>,
  wired: readonly string[] = [],
): Record<string, string> {
  const longestFirst = wired.filter((value) => value !== "").sort((a, b) => b.length - a.length);
  const entries = Object.entries(config)
    .filter(([name]) => name !== MANIFEST)
    // Terraform normalizes every string, so hosts compare in that form.
    .map(([name, text]) => [name.normalize("NFC"), pieces(text.normalize("NFC"), longestFirst)]);
  return { ...config, [MANIFEST]: `${JSON.stringify(Object.fromEntries(entries))}\n` };
}

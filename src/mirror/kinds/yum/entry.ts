import { capture, unescapeMarkup } from "../common/routing";

export const REPOMD_SIZE = /<size>(\d+)</;
export const PACKAGE_SIZE = /<size [^>]{0,200}package="(\d+)"/;

/**
 * Reads an element of repomd or primary, unless its file is on another site.
 * Patterns, since a parser would refuse XML that was cut short.
 */
export function entryIn(
  xml: string,
  size: RegExp,
): { href: string; size: string | undefined; digest: string | undefined } | undefined {
  const location = capture(xml, /<location\s([^>]{1,2000})>/) ?? "";
  const href = capture(location, /href=["']([^"']+)/);
  if (href === undefined || location.includes("xml:base") || /^\w+:\/\//.test(href)) return undefined;
  return {
    href: unescapeMarkup(href),
    size: capture(xml, size),
    digest: capture(xml, /<checksum[^>]{0,200}>(\w+)</),
  };
}

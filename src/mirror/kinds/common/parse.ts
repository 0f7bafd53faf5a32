// Indexes are read with patterns, since a probe has only their start.

const MAX_MATCHES = 50;

/** The first group of a pattern's first match. */
export function capture(text: string, pattern: RegExp): string | undefined {
  return pattern.exec(text)?.[1];
}

/** A value from a paragraph of `Key: value` lines. A line that was cut short is not one. */
export function field(paragraph: string, key: string): string | undefined {
  return capture(paragraph, new RegExp(`^${key}:[ \\t]*(\\S.*)\\r?\\n`, "m"))?.trim();
}

export function paragraphs(text: string): string[] {
  return text.split(/(?<=\n)\r?\n/, 200);
}

export function firstMatches(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches = [];
  for (const match of text.matchAll(pattern)) if (matches.push(match) === MAX_MATCHES) break;
  return matches;
}

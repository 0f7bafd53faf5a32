// Pieces of what commands print.
import type { Lock } from "../operations/results";
import { printable } from "../support/wording";

/** For text of several lines, such as Terraform's messages, which quote users' text. */
export const printableLines = (text: string): string => printable(text.split(/\r?\n/)).join("\n");

export function table(rows: readonly (readonly string[])[], indent = ""): string {
  const cells = printable(rows);
  const widths: number[] = [];
  for (const row of cells)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  return cells
    .map((row) => (indent + row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")).trimEnd())
    .join("\n");
}

export const showTime = (iso: string): string => `${iso.slice(0, 10)} ${iso.slice(11, 19)} UTC`;

export function showLock({ who = "someone unknown", operation, since }: Lock): string {
  return [`held by ${who}`, operation && `for ${operation}`, since && `since ${showTime(since)}`]
    .filter(Boolean)
    .join(" ");
}

export const nothingDeployed = (stage: string): string => `Nothing of ${printable(stage)} is deployed.`;

export const paragraphs = (...parts: (string | false)[]): string => parts.filter(Boolean).join("\n\n");

export const notDeployedNote = (names: readonly string[]): string | false =>
  names.length > 0 && `Not deployed: ${printable(names.join(", "))}.`;

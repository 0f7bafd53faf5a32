import { escapeTags } from "../language";
import type { Template } from "../syntax/tree";
import { columns, INVISIBLE } from "./characters";
import { guardSigil, inlineTag } from "./write-inline";

const BLANK = /^\p{White_Space}*$/u;

/** The text as a heredoc, if it has several lines and a heredoc holds it exactly. */
export function heredoc({ parts }: Template, indent: string, mayCall: boolean): string | undefined {
  const text = parts.map((part) => (typeof part === "string" ? part : "_")).join("");
  if (!text.trim().includes("\n") || INVISIBLE.test(text)) return undefined;

  let body = "";
  let atLineStart = true;
  let trims = false;
  for (const [index, part] of parts.entries()) {
    // A directive that starts a line gets the line to itself; `~` takes the added newline away again.
    const alone: boolean = atLineStart && typeof part === "object" && part.directive !== undefined;
    const piece: string =
      typeof part === "string"
        ? guardSigil(escapeTags(part), parts[index + 1])
        : inlineTag(part, alone ? "~}\n" : "}");
    body += piece;
    atLineStart = piece.endsWith("\n");
    trims ||= alone;
  }
  if (atLineStart) return delimit(body.slice(0, -1), indent, trims);

  // `chomp` would also remove the newlines that end an interpolated value.
  const chompIsExact = mayCall && typeof parts.at(-1) === "string";
  if (!chompIsExact || text.split("\n", 3).length < 3) return undefined;
  return `chomp(${delimit(body, indent, trims)}\n${indent})`;
}

function delimit(body: string, indent: string, trims: boolean): string {
  const taken = new Set(body.match(/EOT\d*/g));
  let marker = "EOT";
  for (let count = 2; taken.has(marker); count++) marker = `EOT${count}`;
  const lines = body.split("\n");
  // `<<-` doesn't remove the indentation of a line that follows a trimmed newline.
  if (trims || !survivesIndenting(lines)) return `<<${marker}\n${body}\n${marker}`;
  const indented = lines.map((line) => (BLANK.test(line) ? line : `${indent}  ${line}`));
  return `<<-${marker}\n${indented.join("\n")}\n${indent}${marker}`;
}

/** `<<-` removes all the indentation that the lines share, and with it any accent that joins the last space. */
function survivesIndenting(lines: string[]): boolean {
  const starts = lines.map(([first]) => first ?? " ");
  return (
    starts.some((first) => !BLANK.test(first)) &&
    starts.every((first) => first < "\x80" || columns(` ${first}`) === 2)
  );
}

// Expressions over several lines. `fmt` indents one level for each line that leaves brackets open, so every
// layout here closes on one line what it opened on one line.
import { type Call, contains, type Entry, type Expression, type For } from "../syntax/tree";
import { columns } from "./characters";
import { heredoc } from "./write-heredoc";
import {
  afterKeyword,
  branch,
  forHead,
  forResult,
  inline,
  inlineKey,
  inlineSteps,
  needsParentheses,
  operands,
} from "./write-inline";
import { asJsonencode, brokenJson } from "./write-json";

const WIDTH = 100;

/** Where an expression is written. */
interface Room {
  indent: string;
  /** The columns already taken on the first line. */
  used: number;
  /** False where Terraform allows no functions. */
  mayCall: boolean;
}

export interface Assignment {
  key: string;
  value: string;
  aligns: boolean;
}

export function assignment(
  key: Entry["key"],
  node: Expression,
  indent: string,
  mayCall: boolean,
): Assignment {
  const name = inlineKey(key);
  const room = { indent, used: indent.length + name.length + 3, mayCall };
  const value = node.kind === "object" ? broken(node, room) : lastOnLine(node, room);
  // `fmt` aligns a line's first `=`, unless the rest of the line leaves a bracket open or closes one.
  const balanced = value.startsWith("<<") || !value.includes("\n");
  return { key: name, value, aligns: balanced && (typeof key === "string" || !contains(key, hasEquals)) };
}

/** One line each, with the `=` of neighbours aligned. */
export function align(assignments: Assignment[], indent: string): string[] {
  const runs: Assignment[][] = [];
  for (const next of assignments) {
    const run = runs.at(-1);
    if (next.aligns && run?.[0]?.aligns) run.push(next);
    else runs.push([next]);
  }
  return runs.flatMap((run) => {
    const widest = run.reduce((most, { key }) => Math.max(most, columns(key)), 0);
    return run.map(({ key, value }) => `${indent}${key}${" ".repeat(widest - columns(key))} = ${value}`);
  });
}

/** A heredoc can stand only where a newline may follow. */
function lastOnLine(node: Expression, room: Room): string {
  return (node.kind === "template" && heredoc(node, room.indent, room.mayCall)) || layout(node, room);
}

function layout(node: Expression, room: Room): string {
  if (contains(node, wantsLines)) return broken(node, room);
  const text = inline(node);
  return room.used + text.length <= WIDTH ? text : broken(node, room);
}

const hasEquals = (node: Expression): boolean => node.kind === "object" && node.entries.length > 0;

/** Objects with some structure, and scripts passed to a function, read better over lines even where they fit. */
function wantsLines(node: Expression): boolean {
  if (node.kind === "object")
    return node.entries.length > 1 || node.entries.some(({ value }) => contains(value, hasEquals));
  return node.kind === "call" && script(node, "") !== undefined;
}

function script({ items, spread }: Call, indent: string): string | undefined {
  const last = items.at(-1);
  return last?.kind === "template" && !spread ? heredoc(last, indent, false) : undefined;
}

function broken(node: Expression, room: Room): string {
  const inner = within(room);
  switch (node.kind) {
    case "tuple":
      return enclose(
        "[",
        node.items.map((item) => `${layout(item, inner)},`),
        "]",
        room,
      );
    case "object": {
      const entries = node.entries.map(({ key, value }) =>
        assignment(key, value, inner.indent, room.mayCall),
      );
      return enclose("{", align(entries, ""), "}", room);
    }
    case "call":
      return brokenCall(node, room);
    case "for":
      return brokenFor(node, room);
    case "traversal":
      return needsParentheses(node.source) ? inline(node) : layout(node.source, room) + inlineSteps(node);
    case "conditional": {
      const side = (child: Expression): string =>
        child.kind === "conditional" ? branch(child) : layout(child, inner);
      return enclose("(", [branch(node.condition), `? ${side(node.yes)}`, `: ${side(node.no)}`], ")", room);
    }
    case "template": {
      if (!room.mayCall) return inline(node);
      const encoded = asJsonencode(node);
      return encoded ? broken(encoded, room) : (brokenJson(node, room.indent, WIDTH) ?? inline(node));
    }
    case "operation":
      return node.level <= 1 ? enclose("(", operands(node), ")", room) : inline(node);
    default:
      return inline(node);
  }
}

function brokenCall(node: Call, room: Room): string {
  const leading = node.items.slice(0, -1);
  const last = node.items.at(-1);
  if (!last) return inline(node);
  const closer = node.spread ? "...)" : ")";

  // The last argument opens on the call's own line when those before it are short and simple.
  if (!leading.some((item) => contains(item, (child) => hasEquals(child) || wantsLines(child)))) {
    const head = `${node.name}(${leading.map((item) => `${inline(item)}, `).join("")}`;
    const used = room.used + head.length;
    if (used < WIDTH || leading.length === 0) {
      const text = script(node, room.indent);
      if (text) return `${head}${text}\n${room.indent})`;
      const opens =
        ["object", "tuple", "for"].includes(last.kind) ||
        (last.kind === "call" && (leading.length === 0 || last.name === "jsonencode"));
      if (opens && (last.kind === "call" || contains(last, (child) => child !== last)))
        return head + broken(last, { ...room, used }) + closer;
    }
  }
  const lines = node.items.map(
    (item, index) => layout(item, within(room)) + (node.spread && index === leading.length ? "..." : ","),
  );
  return enclose(`${node.name}(`, lines, ")", room);
}

function brokenFor(node: For, room: Room): string {
  const inner = within(room);
  const head = forHead(node);
  // `fmt` could take the `=` of an object in the head for one to align, were a bracket opened after it.
  const crowded = [node.collection, node.key].some((child) => child && contains(child, hasEquals));
  const value = node.key && contains(node.key, hasEquals) ? inline(node.value) : layout(node.value, inner);
  const result = forResult(node, value);
  const fits = !crowded && inner.used + head.length + (result.split("\n", 1)[0] ?? "").length < WIDTH;
  const lines = fits ? [`${head} ${result}`] : [head, result];
  if (node.condition) lines.push(afterKeyword("if", node.condition));
  return node.key ? enclose("{", lines, "}", room) : enclose("[", lines, "]", room);
}

const within = (room: Room): Room => ({
  ...room,
  indent: `${room.indent}  `,
  used: room.indent.length + 2,
});

function enclose(opener: string, lines: string[], closer: string, { indent }: Room): string {
  if (lines.length === 0) return opener + closer;
  return `${opener}\n${lines.map((line) => `${indent}  ${line}\n`).join("")}${indent}${closer}`;
}

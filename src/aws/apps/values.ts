import type { Position, Problem } from "../../support/errors";
import { didYouMean, suggest } from "../../support/suggest";
import { ANY, formatType, type HclType } from "../../toolkit/hcl/module";
import { flag } from "../../mirror/site/schema/values";
import { quote } from "../../support/secrets/names";
import {
  entries,
  isComputed,
  isList,
  isMapping,
  JOIN,
  keyPosition,
  OUTPUT,
  type Tree,
} from "../../mirror/site/yaml/tree";
import { literal } from "../base/literal";

const NUMBER = /^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?)$/i;

/** Gives the Terraform expression for `stack.output`, or nothing after reporting why there is none. */
export type Refer = (text: string, at: Position) => { expression: string; type?: HclType } | undefined;

/** A variable of a module, or an attribute of an object. */
export interface Field {
  readonly name: string;
  readonly type: HclType;
  readonly required: boolean;
  readonly sensitive?: boolean;
}

/** Where a value is among an app's inputs, such as `rules[0].port`. */
interface InputPath {
  readonly path: string;
  /** A sensitive value is never quoted in a message. */
  readonly sensitive?: boolean;
}

/** Turns the site file's values into Terraform's JSON, by the type that each must have. */
export class ValueReader {
  constructor(
    private readonly refer: Refer,
    private readonly problems: Problem[],
  ) {}

  /** The given fields of a mapping. `owner` starts a sentence, and `noun` is what it calls a field. */
  fields(
    tree: Tree,
    fields: readonly Field[],
    { owner, noun, within }: { owner: string; noun: string; within?: InputPath },
  ): Record<string, unknown> {
    const names = fields.map(({ name }) => name);
    const fixes = [...entries(tree)]
      .filter(([key]) => !names.includes(key))
      .map(([key, child]) => {
        const fix = names.length > 0 ? suggest(key, names) : "Remove it.";
        this.problems.push({
          message: `${owner} has no ${noun} ${quote(key)}.`,
          fix,
          at: keyPosition(child),
        });
        return fix;
      });
    const given = fields.flatMap(({ name, type, required, sensitive = within?.sensitive }) => {
      const child = entries(tree).get(name);
      const path = within ? `${within.path}.${name}` : name;
      if (child && child.value !== null)
        return [[name, this.read(child, type, { path, sensitive })] as const];
      // One that is misspelt has been reported as such.
      if (required && !fixes.includes(suggest(name, [name]))) {
        const fix = `Give it a value of the type ${formatType(type)}.`;
        this.problems.push({
          message: `${owner} needs the ${noun} "${name}".`,
          fix,
          at: keyPosition(child ?? tree),
        });
      }
      return [];
    });
    return Object.fromEntries(given);
  }

  read(tree: Tree, type: HclType, where: InputPath): unknown {
    const { value } = tree;
    if (value === null) return null;
    if (isComputed(tree)) return this.computed(tree, type, where);
    if (typeof value === "string")
      return scalar(value, tree.quoted, type) ?? this.mismatch(tree, type, where);

    const inner = (step: string): InputPath => ({ ...where, path: where.path + step });
    const element = "element" in type ? type.element : ANY;
    if (isList(tree)) {
      const types = type.kind === "tuple" ? type.elements : tree.value.map(() => element);
      if (!fits("list", type) || types.length !== tree.value.length) return this.mismatch(tree, type, where);
      return tree.value.map((item, index) => this.read(item, types[index] ?? ANY, inner(`[${index}]`)));
    }
    for (const [key, child] of entries(tree)) {
      const fix = entries(tree).size === 1 && key.startsWith("$") && didYouMean(key, [OUTPUT, JOIN]);
      if (!fix) continue;
      this.problems.push({
        message: `${where.path}: Unknown key ${quote(key)}.`,
        fix,
        at: keyPosition(child),
      });
      return undefined;
    }
    if (!fits("mapping", type)) return this.mismatch(tree, type, where);
    if (type.kind === "object") {
      const fields = type.attributes.map((each) => ({ ...each, required: !each.optional }));
      return this.fields(tree, fields, { owner: where.path, noun: "attribute", within: where });
    }
    const given = [...entries(tree)].filter(([, child]) => child.value !== null);
    return Object.fromEntries(
      given.map(([key, child]) => [literal(key), this.read(child, element, inner(`[${quote(key)}]`))]),
    );
  }

  private computed(tree: Tree, type: HclType, where: InputPath): string | undefined {
    const [output, parts] = [entries(tree).get(OUTPUT), entries(tree).get(JOIN)];
    const isAlone = entries(tree).size === 1;
    if (isAlone && typeof output?.value === "string") {
      const found = this.refer(output.value.trim(), output.at);
      const shape = found?.type && shapeOf(found.type);
      if (!found?.type || !shape || fits(shape, type)) return found && `\${${found.expression}}`;
      return this.mismatch(tree, type, where, `an output of the type ${formatType(found.type)}`);
    }
    if (isAlone && isList(parts)) {
      if (!fits("single value", type)) return this.mismatch(tree, type, where, "joined text");
      const pieces = parts.value.map((part) => this.read(part, { kind: "string" }, where) ?? "") as string[];
      // Where two pieces meet, a `$` or `%` must not become the start of a template or of an escape.
      return pieces.map((piece) => piece.replace(/[$%]+$/, '${"$&"}')).join("");
    }
    this.problems.push({
      message: `${where.path}: This is neither a reference nor joined text.`,
      fix: `Write { ${OUTPUT}: delivery.url } or { ${JOIN}: [a, b] }, with no other key.`,
      at: tree.at,
    });
    return undefined;
  }

  private mismatch(tree: Tree, type: HclType, { path, sensitive }: InputPath, what?: string): undefined {
    const { value, at } = tree;
    const text = typeof value === "string" && !sensitive ? quote(value) : "other text";
    const found =
      what ?? (isList(tree) ? `a list of ${tree.value.length}` : isMapping(tree) ? "a mapping" : text);
    const fix =
      type.kind === "bool"
        ? "Write true or false."
        : `Write a ${type.kind === "number" ? "number" : shapeOf(type)}.`;
    this.problems.push({ message: `${path}: Expected ${formatType(type)}, but found ${found}.`, fix, at });
    return undefined;
  }
}

type Shape = "single value" | "list" | "mapping";

function shapeOf({ kind }: HclType): Shape | undefined {
  if (kind === "any") return undefined;
  if (kind === "map" || kind === "object") return "mapping";
  return kind === "list" || kind === "set" || kind === "tuple" ? "list" : "single value";
}

const fits = (shape: Shape, type: HclType): boolean => (shapeOf(type) ?? shape) === shape;

/** Returns the text as a value of the type, or nothing when it is not one. */
function scalar(text: string, quoted: boolean | undefined, { kind }: HclType): unknown {
  if (kind === "string") return literal(text);
  if (kind === "bool") return flag.safeParse(text).data;
  if (kind === "number") return NUMBER.test(text.trim()) ? number(text.trim()) : undefined;
  if (kind !== "any") return undefined;
  if (quoted) return literal(text);
  if (/^(true|True|TRUE|false|False|FALSE)$/.test(text)) return /^t/i.test(text);
  // An account's id keeps its leading zero.
  return NUMBER.test(text) && !/^0\d/.test(text) ? number(text) : literal(text);
}

/** Returns the number, or its text where JavaScript would round it. Terraform reads that exactly. */
function number(text: string): number | string {
  const digits = text.replace(/e.*|\D/gi, "").length;
  return digits <= 15 && Number.isFinite(Number(text)) ? Number(text) : text;
}

import * as z from "zod";
import type { Problem } from "../../../support/errors";
import { didYouMean, suggest } from "../../../support/suggest";
import { NOT_A_SECRET, quote } from "../../../support/secrets/names";
import {
  entries,
  find,
  isList,
  isMapping,
  keyPosition,
  nearest,
  type Path,
  toData,
  type Tree,
} from "../yaml/tree";

type Issue = z.core.$ZodIssue;

// The message quotes nothing, since what follows a comma may be the rest of a password.
const NO_COLON: Problem = {
  message: "YAML reads this as a key with no value.",
  fix: 'Write "key: value". If it is the rest of the value before it, put that whole value in quotes.',
};

const SHAPES: Record<string, string> = { string: "a single value", array: "a list" };

/** Reports the mistakes in one file's keys and values. Missing keys and conflicts wait until the layers are merged. */
export function checkLayer(schema: z.ZodType, tree: Tree): Problem[] {
  const issues = flattenUnions(schema.safeParse(toData(tree)).error?.issues ?? [], tree);
  const own = issues.filter(
    (issue) => issue.code !== "unrecognized_keys" && !isMissing(issue, tree) && !isRule(issue),
  );
  return [...unknownKeys(schema, tree), ...own.map((issue) => explain(issue, tree))];
}

/** Returns the schema of the input: without its default, and before any conversion. */
export function inputSchema(schema: z.core.$ZodType): z.core.$ZodType {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodPrefault) return inputSchema(schema.unwrap());
  return schema instanceof z.ZodPipe ? inputSchema(schema.in) : schema;
}

/** Reads merged layers, each already checked alone, and reports what is still missing or in conflict. */
export function resolve<T>(
  schema: z.ZodType<T>,
  tree: Tree,
  owner: string,
  problems: Problem[],
): T | undefined {
  const { data, error } = schema.safeParse(tree.value === null ? {} : toData(tree));
  for (const issue of flattenUnions(error?.issues ?? [], tree)) {
    if (isRule(issue)) problems.push(explain(issue, tree));
    if (isMissing(issue, tree)) problems.push(...missing(schema, tree, issue.path, owner));
  }
  return data;
}

/** Reports a missing key, unless it is there but misspelt, which is reported as an unknown key. */
export function missing(schema: z.ZodType, tree: Tree, path: Path, owner: string, fix?: string): Problem[] {
  const parent = nearest(tree, path.slice(0, -1));
  const key = String(path.at(-1));
  if (unknownKeys(schema, tree).some((problem) => problem.fix === didYouMean(key, [key]))) return [];
  const message = `${owner} has no ${path.join(".")}.`;
  return [{ message, fix: fix ?? `Give "${key}:" a value.`, at: keyPosition(parent) }];
}

/** Replaces the issue of each union of text and mapping by the issues of the form that was written. */
function flattenUnions(issues: readonly Issue[], tree: Tree): Issue[] {
  return issues.flatMap((issue) => {
    if (issue.code !== "invalid_union") return issue;
    const inner = issue.errors[isMapping(find(tree, issue.path)) ? 1 : 0] ?? [];
    return inner.map((each) => ({ ...each, path: [...issue.path, ...each.path] }));
  });
}

function isMissing({ code, path }: Issue, tree: Tree): boolean {
  const inList = typeof path.at(-1) === "number";
  return code === "invalid_type" && !inList && (find(tree, path)?.value ?? null) === null;
}

function isRule(issue: Issue): boolean {
  return issue.code === "custom" && issue.params?.rule === true;
}

function explain(issue: Issue, tree: Tree): Problem {
  const node = nearest(tree, issue.path);
  if (issue.code === "invalid_key" && issue.issues[0]) {
    return { ...explain(issue.issues[0], node), at: keyPosition(node) };
  }
  const key = issue.path.findLast((step) => typeof step === "string");
  const label = key === undefined ? "" : /^[\w.-]{1,80}$/.test(key) ? `${key}: ` : `${quote(key)}: `;
  if (issue.code === "invalid_type" && issue.message === NOT_A_SECRET.message) {
    return { ...NOT_A_SECRET, message: label + issue.message, at: node.at };
  }
  if (issue.code === "invalid_type") {
    const wanted = SHAPES[issue.expected];
    return {
      message: `${label}Expected ${wanted ?? "a mapping"}, but found ${describe(node)}.`,
      fix: wanted
        ? `Write ${wanted}, in quotes if it holds brackets or a colon.`
        : 'Write indented "key: value" lines.',
      at: node.at,
    };
  }
  const fix = issue.code === "custom" ? (issue.params?.fix as string) : undefined;
  return { message: label + issue.message, fix, at: isMapping(node) ? keyPosition(node) : node.at };
}

function describe({ value }: Tree): string {
  if (typeof value === "string") return quote(value);
  if (value === null) return "nothing";
  return Array.isArray(value) ? "a list" : "a mapping";
}

/** Reports unknown keys. zod's own issues list neither the valid keys nor keys that have no value. */
function unknownKeys(schema: z.core.$ZodType, tree: Tree): Problem[] {
  const form = inputSchema(schema);
  if (tree.noColon && !(form instanceof z.ZodObject || form instanceof z.ZodRecord))
    return [{ ...NO_COLON, at: tree.at }];
  if (form instanceof z.ZodUnknown)
    return (isList(tree) ? tree.value : [...entries(tree).values()]).flatMap((child) =>
      unknownKeys(form, child),
    );
  if (form instanceof z.ZodUnion) return form.options.flatMap((option) => unknownKeys(option, tree));
  if (form instanceof z.ZodArray && isList(tree))
    return tree.value.flatMap((item) => unknownKeys(form.element, item));
  const children = [...entries(tree)];
  if (form instanceof z.ZodRecord) return children.flatMap(([, child]) => unknownKeys(form.valueType, child));
  if (!(form instanceof z.ZodObject)) return [];
  const shape = new Map<string, z.core.$ZodType>(Object.entries(form.shape));
  return children.flatMap(([key, child]) => {
    const inner = shape.get(key);
    if (inner) return unknownKeys(inner, child);
    // To YAML, `{ password:secret }` is one key, and so is what follows a comma in `user:se,cret@host`.
    const [word = "", rest] = key.replace(/^[^]*@/, "***@").split(/[:=]/);
    if (child.noColon && rest === undefined && !didYouMean(key, shape.keys()))
      return { ...NO_COLON, at: child.at };
    const fix =
      rest === undefined ? suggest(key, [...shape.keys()]) : "Put a colon and a space after the key.";
    return {
      message: `Unknown key ${quote(rest === undefined ? word : `${word}...`)}.`,
      fix,
      at: keyPosition(child),
    };
  });
}

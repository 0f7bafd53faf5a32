// Reads single declarations of a module.
import { UserError } from "../../../support/errors";
import { type Expression, keyOf, scalarOf } from "../syntax/tree";
import { choicesOf } from "./choices";
import type { Declaration, ModuleFolder } from "./folder";
import type { ModuleOutput, ModuleProvider, ModuleVariable } from "./model";
import { ANY, defaultOf, mistake, readDeclaredType } from "./types";

const META_ARGUMENTS = new Set([
  "count",
  "depends_on",
  "for_each",
  "lifecycle",
  "locals",
  "providers",
  "source",
  "version",
]);

export const all = (kind: Declaration["kind"], { declarations }: ModuleFolder): Declaration[] =>
  declarations.filter((declaration) => declaration.kind === kind);

export const providersOf = (folder: ModuleFolder): ModuleProvider[] =>
  all("provider", folder).map((provider) => readRequirement(provider.name, valueOf(provider)));

export function readVariable({ name, attributes, blocks = [], at }: Declaration): ModuleVariable {
  if (META_ARGUMENTS.has(name)) {
    const message = `Terraform reserves the variable name "${name}".`;
    throw new UserError("invalid-module", { message, fix: "Rename it.", at });
  }
  const [declared, fallback] = [attributes.get("type"), attributes.get("default")];
  const type = declared ? readDeclaredType(declared) : ANY;
  const nullable = flagOf(attributes.get("nullable")) ?? true;
  return {
    name,
    type,
    required: fallback === undefined,
    default: fallback && defaultOf(fallback),
    nullable,
    choices: choicesOf(name, type, blocks),
    ...readNotes(attributes),
    at,
  };
}

export function readNotes(
  attributes: Declaration["attributes"],
): Pick<ModuleOutput, "sensitive" | "description" | "deprecated"> {
  return {
    sensitive: flagOf(attributes.get("sensitive")) ?? false,
    description: textOf(attributes.get("description")),
    deprecated: textOf(attributes.get("deprecated")),
  };
}

/** Reads one entry of `required_providers`. */
export function readRequirement(name: string, value: Expression): ModuleProvider {
  if (value.kind !== "object") return { name, version: textOf(value), aliases: [] };
  const field = (wanted: string): Expression | undefined =>
    value.entries.find(({ key }) => keyOf(key) === wanted)?.value;
  const list = field("configuration_aliases");
  const aliases = (list?.kind === "tuple" ? list.items : []).flatMap((item) => {
    const [provider, alias] = textOf(item)?.split(".") ?? [];
    if (provider === name) return alias ?? [];
    throw mistake(item, `${item.origin?.text} is not an alias of ${name}.`, `Write ${name}.NAME.`);
  });
  return {
    name,
    source: textOf(field("source")),
    version: textOf(field("version")),
    aliases: [...new Set(aliases)],
  };
}

export function valueOf({ name, attributes, at }: Declaration): Expression {
  const value = attributes.get("value");
  if (value) return value;
  throw new UserError("invalid-module", {
    message: `The output "${name}" has no value.`,
    fix: "Give it one.",
    at,
  });
}

/** Returns a constant as text, and any other expression as it is written. Nothing for null. */
export function textOf(node: Expression | undefined): string | undefined {
  const value = node && scalarOf(node);
  return value === undefined ? node?.origin?.text : value?.toString();
}

function flagOf(node: Expression | undefined): boolean | undefined {
  const text = textOf(node);
  if (!node || text === undefined) return undefined;
  if (text === "true" || text === "false") return text === "true";
  throw mistake(node, `${node.origin?.text} is not a bool.`, "Write true or false.");
}

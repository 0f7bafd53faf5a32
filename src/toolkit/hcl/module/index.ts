import { existsSync, realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { UserError } from "../../../support/errors";
import { LOCAL_SOURCE } from "../language";
import { type Expression, keyOf, scalarOf } from "../syntax/tree";
import { type Declaration, type ModuleFolder, readFolder } from "./folder";
import { Inference } from "./infer";
import type { ModuleInterface, ModuleOutput, ModuleProvider, ModuleVariable, ProviderUse } from "./model";
import { ANY, defaultOf, mistake, readDeclaredType } from "./types";

export type * from "./model";
export { ANY, formatType, formatValue } from "./types";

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

/** Reads a module's interface from its files alone: no Terraform, no providers and no values for its variables. */
export function readModule(folder: string): ModuleInterface {
  const own = readFolder(folder);
  const variables = all("variable", own).map(readVariable);
  const inference = new Inference(
    new Map(variables.map(({ name, type }) => [name, type])),
    new Map(all("local value", own).map((local) => [local.name, valueOf(local)])),
  );
  return {
    variables,
    outputs: all("output", own).map((output) => readOutput(output, inference)),
    providers: providersOf(own),
    requiredVersion: own.requiredVersions.map(textOf).join(", ") || undefined,
    localModules: findLocalModules(folder, own),
  };
}

/** Returns the providers of a module and of the local modules that it calls, also those that they don't declare. */
export function readProviderUse(
  folder: string,
  { providers: own, localModules }: ModuleInterface,
): ProviderUse {
  const folders = [".", ...localModules]
    .map((path) => join(folder, path))
    .filter(existsSync)
    .map(readFolder);
  // The caller of an inner module gives it its aliases.
  const declared = [
    ...own,
    ...folders.flatMap(providersOf).map((provider) => ({ ...provider, aliases: [] })),
  ];
  const implied = folders
    .flatMap(({ resourceTypes }) => resourceTypes)
    .map((type) => ({ name: type.replace(/_.*/, ""), aliases: [] }))
    .filter(
      ({ name }) => name !== "terraform" && !declared.some(({ source }) => source?.endsWith(`/${name}`)),
    );
  const providers = new Map<string, ModuleProvider>();
  for (const each of [...declared, ...implied]) if (!providers.has(each.name)) providers.set(each.name, each);
  return {
    providers: [...providers.values()],
    isComplete: folders.flatMap(sourcesOf).every((source) => LOCAL_SOURCE.test(source)),
  };
}

const all = (kind: Declaration["kind"], { declarations }: ModuleFolder): Declaration[] =>
  declarations.filter((declaration) => declaration.kind === kind);

const providersOf = (folder: ModuleFolder): ModuleProvider[] =>
  all("provider", folder).map((provider) => readRequirement(provider.name, valueOf(provider)));

const sourcesOf = (folder: ModuleFolder): string[] =>
  all("module", folder).map(({ attributes }) => textOf(attributes.get("source")) ?? "");

function readVariable({ name, attributes, at }: Declaration): ModuleVariable {
  if (META_ARGUMENTS.has(name)) {
    const message = `Terraform reserves the variable name "${name}".`;
    throw new UserError("invalid-module", { message, fix: "Rename it.", at });
  }
  const [type, fallback] = [attributes.get("type"), attributes.get("default")];
  const nullable = flagOf(attributes.get("nullable")) ?? true;
  return {
    name,
    type: type ? readDeclaredType(type) : ANY,
    required: fallback === undefined,
    default: fallback && defaultOf(fallback),
    nullable,
    ...readNotes(attributes),
    at,
  };
}

function readOutput(output: Declaration, inference: Inference): ModuleOutput {
  const [value, declared] = [valueOf(output), output.attributes.get("type")];
  const type = declared ? readDeclaredType(declared) : inference.typeOf(value);
  return { name: output.name, type: type.kind === "any" ? undefined : type, ...readNotes(output.attributes) };
}

function readNotes(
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

/** Paths keep every `..` that the calls climb, since a copy of the module must have those levels too. */
function findLocalModules(folder: string, own: ModuleFolder): string[] {
  const found = new Set<string>();
  const visited = new Set([realpathSync(folder)]);
  const visit = (from: string, caller: ModuleFolder): void => {
    for (const source of sourcesOf(caller).filter((each) => LOCAL_SOURCE.test(each))) {
      const path = posix.join(from, source, ".").replace(/\/$/, "");
      found.add(/^\.\.?(\/|$)/.test(path) ? path : `./${path}`);
      // A missing one does not change this module's interface, and `terraform init` reports it.
      const target = join(folder, path);
      if (!existsSync(target) || visited.has(realpathSync(target))) continue;
      visited.add(realpathSync(target));
      visit(path, readFolder(target));
    }
  };
  visit(".", own);
  return [...found].sort();
}

function valueOf({ name, attributes, at }: Declaration): Expression {
  const value = attributes.get("value");
  if (value) return value;
  throw new UserError("invalid-module", {
    message: `The output "${name}" has no value.`,
    fix: "Give it one.",
    at,
  });
}

/** Returns a constant as text, and any other expression as it is written. Nothing for null. */
function textOf(node: Expression | undefined): string | undefined {
  const value = node && scalarOf(node);
  return value === undefined ? node?.origin?.text : value?.toString();
}

function flagOf(node: Expression | undefined): boolean | undefined {
  const text = textOf(node);
  if (!node || text === undefined) return undefined;
  if (text === "true" || text === "false") return text === "true";
  throw mistake(node, `${node.origin?.text} is not a bool.`, "Write true or false.");
}

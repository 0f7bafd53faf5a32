import { existsSync, realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { UserError } from "../../../support/errors";
import { LOCAL_SOURCE } from "../language";
import { readFolder } from "./folder";
import { Inference } from "./infer";
import type { ModuleInterface, ModuleOutput, ModuleProvider, ModuleVariable, ProviderUse } from "./model";
import { type Block, type BlockKind, defaultOf, type Expression } from "./syntax";
import { ANY, readDeclaredType } from "./types";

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
export async function readModule(folder: string): Promise<ModuleInterface> {
  const blocks = await readFolder(folder);
  const all = (kind: BlockKind): Block[] => blocks.filter((block) => block.kind === kind);
  const variables = all("variable").map(readVariable);
  const inference = new Inference(
    new Map(variables.map(({ name, type }) => [name, type])),
    new Map(all("locals").map((block) => [block.name, valueOf(block)])),
  );
  const versions = all("terraform").map((block) => textOf(block.attributes.get("required_version")));
  return {
    variables,
    outputs: all("output").map((block) => readOutput(block, inference)),
    providers: all("required_providers").map(readProvider),
    requiredVersion: versions.join(", ") || undefined,
    localModules: await findLocalModules(folder, blocks),
  };
}

/** The providers of a module and of the local modules that it calls, those that they leave undeclared included. */
export async function readProviderUse(
  folder: string,
  { localModules }: ModuleInterface,
): Promise<ProviderUse> {
  const folders = [".", ...localModules].map((path) => join(folder, path)).filter(existsSync);
  const [own = [], ...called] = await Promise.all(folders.map(readFolder));
  const all = (kind: BlockKind, blocks = [own, ...called].flat()): Block[] =>
    blocks.filter((block) => block.kind === kind);
  const declared = [
    ...all("required_providers", own).map(readProvider),
    // The caller of an inner module gives it its aliases.
    ...all("required_providers", called.flat()).map((block) => ({ ...readProvider(block), aliases: [] })),
  ];
  const implied = all("resource")
    .map(({ name }) => ({ name: name.replace(/_.*/, ""), aliases: [] }))
    .filter(
      ({ name }) => name !== "terraform" && !declared.some(({ source }) => source?.endsWith(`/${name}`)),
    );
  const providers = new Map<string, ModuleProvider>();
  for (const each of [...declared, ...implied]) if (!providers.has(each.name)) providers.set(each.name, each);
  return {
    providers: [...providers.values()],
    isComplete: all("module").every(({ attributes }) =>
      LOCAL_SOURCE.test(textOf(attributes.get("source")) ?? ""),
    ),
  };
}

function readVariable({ name, attributes, at }: Block): ModuleVariable {
  if (META_ARGUMENTS.has(name)) {
    throw new UserError({
      message: `Terraform reserves the variable name "${name}".`,
      fix: "Rename it.",
      at,
    });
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

function readOutput(block: Block, inference: Inference): ModuleOutput {
  const [value, declared] = [valueOf(block), block.attributes.get("type")];
  const type = declared ? readDeclaredType(declared) : inference.typeOf(value);
  return { name: block.name, type: type.kind === "any" ? undefined : type, ...readNotes(block.attributes) };
}

function readNotes(
  attributes: Block["attributes"],
): Pick<ModuleOutput, "sensitive" | "description" | "deprecated"> {
  return {
    sensitive: flagOf(attributes.get("sensitive")) ?? false,
    description: textOf(attributes.get("description")),
    deprecated: textOf(attributes.get("deprecated")),
  };
}

function readProvider(block: Block): ModuleProvider {
  const [name, value] = [block.name, valueOf(block)];
  if (value.kind !== "object") return { name, version: textOf(value), aliases: [] };
  const field = (wanted: string): Expression | undefined =>
    value.entries.find(({ key }) => key === wanted)?.value;
  const list = field("configuration_aliases");
  const aliases = (list?.kind === "tuple" ? list.items : []).flatMap((item) => {
    const [provider, alias] = (item.kind === "literal" ? String(item.value) : item.text).split(".");
    if (provider === name) return alias ?? [];
    throw new UserError({
      message: `${item.text} is not an alias of ${name}.`,
      fix: `Write ${name}.NAME.`,
      at: item.at,
    });
  });
  return {
    name,
    source: textOf(field("source")),
    version: textOf(field("version")),
    aliases: [...new Set(aliases)],
  };
}

/** Paths keep every `..` that the calls climb, since a copy of the module must have those levels too. */
async function findLocalModules(folder: string, blocks: readonly Block[]): Promise<string[]> {
  const found = new Set<string>();
  const visited = new Set([realpathSync(folder)]);
  const visit = async (from: string, declared: readonly Block[]): Promise<void> => {
    for (const { kind, attributes } of declared) {
      const source = kind === "module" ? attributes.get("source") : undefined;
      if (source?.kind !== "literal" || !LOCAL_SOURCE.test(String(source.value))) continue;
      const path = posix.join(from, String(source.value), ".").replace(/\/$/, "");
      found.add(/^\.\.?(\/|$)/.test(path) ? path : `./${path}`);
      // A missing one does not change this module's interface, and `terraform init` reports it.
      const target = join(folder, path);
      if (!existsSync(target) || visited.has(realpathSync(target))) continue;
      visited.add(realpathSync(target));
      await visit(path, await readFolder(target));
    }
  };
  await visit(".", blocks);
  return [...found].sort();
}

function valueOf({ name, attributes, at }: Block): Expression {
  const value = attributes.get("value");
  if (!value) throw new UserError({ message: `The output "${name}" has no value.`, fix: "Give it one.", at });
  return value;
}

function textOf(expression: Expression | undefined): string | undefined {
  if (expression?.kind !== "literal") return expression?.text;
  return expression.value === null ? undefined : String(expression.value);
}

function flagOf(expression: Expression | undefined): boolean | undefined {
  const text = textOf(expression);
  if (text === undefined) return undefined;
  if (text === "true" || text === "false") return text === "true";
  throw new UserError({ message: `Expected true or false, not ${expression?.text}.`, at: expression?.at });
}

import { existsSync, realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { LOCAL_SOURCE } from "../language";
import { all, providersOf, readNotes, readVariable, textOf } from "./declarations";
import { type ModuleFolder, readFolder } from "./folder";
import type { ModuleInterface, ModuleOutput, ModuleProvider, ProviderUse, ResourceTypes } from "./model";
import { outputTypes } from "./scope";

export { readRequirement } from "./declarations";
export type * from "./model";
export { ANY, formatType, formatValue } from "./types";

/**
 * Reads a module's interface from its files, with no Terraform and no values for its variables. Without
 * `resourceTypes`, the attributes of resources have no type.
 */
export function readModule(folder: string, resourceTypes: ResourceTypes = () => undefined): ModuleInterface {
  const own = readFolder(folder);
  const variables = all("variable", own).map(readVariable);
  const types = outputTypes(folder, own, resourceTypes);
  const outputs = all("output", own).map(({ name, attributes }): ModuleOutput => {
    const type = types.get(name);
    return { name, type: type?.kind === "any" ? undefined : type, ...readNotes(attributes) };
  });
  return {
    variables,
    outputs,
    providers: providersOf(own),
    requiredVersion: own.requiredVersions.map(textOf).join(", ") || undefined,
    localModules: findLocalModules(folder, own),
  };
}

/** Returns the providers of a module and of the local modules that it calls, also those that they don't declare. */
export function readProviderUse(folder: string, module: ModuleInterface): ProviderUse {
  const folders = readFolders(folder, module);
  // The caller of an inner module gives it its aliases.
  const declared = [
    ...module.providers,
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

/** Returns every entry of `required_providers` in a module and in the local modules that it calls. */
export function readRequirements(folder: string, module: ModuleInterface): ModuleProvider[] {
  return readFolders(folder, module).flatMap(providersOf);
}

const readFolders = (folder: string, { localModules }: ModuleInterface): ModuleFolder[] =>
  [".", ...localModules]
    .map((path) => join(folder, path))
    .filter(existsSync)
    .map(readFolder);

const sourcesOf = (folder: ModuleFolder): string[] =>
  all("module", folder).map(({ attributes }) => textOf(attributes.get("source")) ?? "");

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

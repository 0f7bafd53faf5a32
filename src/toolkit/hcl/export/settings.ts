import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { JsonNode } from "../../../support/json";
import { STACK_FILE } from "../../terraform/manifest";
import type { Requirement } from "../../terraform/schema";
import { CONFIGURATION_FILE } from "../language";
import { readRequirement } from "../module";
import { jsonBlocks, readBlocks } from "../module/file";

/** What the `terraform` blocks of a stack's folder say, in whichever file. */
export interface Settings {
  readonly requirements: ReadonlyMap<string, Requirement>;
  /** The backend that a hand-written file beside the stack's own declares. */
  readonly otherBackend?: { readonly file: string; readonly type: string };
}

export function readSettings(folder: string, root: JsonNode): Settings {
  const others = readdirSync(folder)
    .filter((name) => name !== STACK_FILE && CONFIGURATION_FILE.test(name))
    .sort()
    .flatMap((name) => readBlocks(join(folder, name)))
    .flatMap(({ type, blocks }) => (type === "terraform" ? blocks : []));
  const requirements = [...jsonBlocks(root, { terraform: 0 }).flatMap(({ blocks }) => blocks), ...others]
    .flatMap(({ type, attributes }) => (type === "required_providers" ? [...attributes] : []))
    .map(([name, value]): [string, Requirement] => {
      const { source = name, version } = readRequirement(name, value);
      return [name, { source, version }];
    });
  const backend = others.findLast(({ type }) => type === "backend" || type === "cloud");
  return {
    requirements: new Map(requirements),
    otherBackend: backend && { file: backend.at.file, type: backend.labels[0] ?? backend.type },
  };
}

// What a rename must leave alone.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { tryListFolder } from "../../../support/files";
import { readJson } from "../../../support/json";
import { STACK_FILE } from "../../terraform/manifest";
import { blocksOf, properties } from "../json-blocks";
import { CONFIGURATION_FILE } from "../language";
import { readBlocks } from "../module/file";
import type { Block } from "../print";
import { addressOf, mentions } from "./addresses";
import { attributeOf } from "./items";

const TEST_FILE = /\.(tf|tofu)(test|mock)\.(hcl|json)$/;
/** Finds an address at each name of a dotted chain, also in a comment: a false find only costs a better name. */
const DOTTED =
  /(?<![\p{ID_Continue}-])(?=((?:(?:data|ephemeral)\.)?[\p{ID_Continue}-]+\.[\p{ID_Continue}-]+))/gu;
const LABEL_COUNTS = { resource: 2, data: 2, ephemeral: 2, module: 1, output: 1 };

function declaredIn(file: string): string[] {
  if (!CONFIGURATION_FILE.test(basename(file))) return [];
  if (!file.endsWith(".json"))
    return readBlocks(file).flatMap((block) =>
      block.type === "locals"
        ? [...block.attributes.keys()].map((name) => `local.${name}`)
        : addressOf(block),
    );
  const root = readJson(file);
  return [
    ...Object.entries(LABEL_COUNTS).flatMap(([type, count]) =>
      blocksOf(root, type, count).map(({ labels }) => addressOf({ type, labels })),
    ),
    ...blocksOf(root, "locals", 0).flatMap(({ body }) => properties(body).map(([name]) => `local.${name}`)),
  ];
}

/** Returns the addresses that hand-written files in a stack's folder declare, override or mention, each with its file. */
export function handWritten(folder: string): Map<string, string> {
  const filesIn = (path: string, isWanted: (name: string) => boolean): string[] =>
    tryListFolder(path).flatMap(({ name }) => (isWanted(name) ? join(path, name) : []));
  const files = [
    ...filesIn(
      folder,
      (name) => name !== STACK_FILE && (CONFIGURATION_FILE.test(name) || TEST_FILE.test(name)),
    ),
    ...filesIn(join(folder, "tests"), (name) => TEST_FILE.test(name)),
  ];
  return new Map(
    files.sort().flatMap((file) => {
      const mentioned = [...readFileSync(file, "utf8").matchAll(DOTTED)].map(([, address = ""]) => address);
      return [...declaredIn(file), ...mentioned].map((address) => [address, file] as const);
    }),
  );
}

/** Returns where a `moved` block starts and ends, without keys or what is inside a module. */
export function endsOf(moved: Block): (string | undefined)[] {
  return ["from", "to"].map((name) => mentions([attributeOf(moved, name) ?? { kind: "blank" }])[0]);
}

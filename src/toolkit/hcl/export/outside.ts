import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Problem } from "../../../support/errors";
import { isWithin } from "../../../support/files";
import { isObject } from "../../../support/objects";
import type { Attribute, Block } from "../print";
import type { Configuration } from "./convert";
import { readsLocalState } from "./state";

const CLIMBING_PATH = /(?<=^|"|\$\{path\.(?:module|root|cwd)\}\/)\.\.\/[^"$\n]{1,200}/g;

function strings(json: unknown): string[] {
  if (typeof json === "string") return [json];
  return isObject(json) || Array.isArray(json) ? Object.values(json).flatMap(strings) : [];
}

/** Returns a block's arguments at any depth, but for the paths of states and modules, which the export rewrites. */
function attributesBelow(block: Block): Attribute[] {
  if (block.type === "terraform" || readsLocalState(block)) return [];
  return block.body.flatMap((item) => {
    if (item.kind === "block") return attributesBelow(item);
    return item.kind === "attribute" && !(block.type === "module" && item.name === "source") ? [item] : [];
  });
}

/** A warning for each file outside the stack's folder that an argument names by a relative path. */
export function filesLeftBehind({ blocks, origins }: Configuration, folder: string): Problem[] {
  return blocks
    .flatMap(({ block }) => attributesBelow(block))
    .flatMap(({ path, value }) =>
      strings(value.json)
        .flatMap((text) => text.match(CLIMBING_PATH) ?? [])
        .filter((file) => !isWithin(folder, resolve(folder, file)) && existsSync(resolve(folder, file)))
        .map((file) => ({
          at: origins.get(path)?.at,
          message: `${path}: ${file} is outside the stack's folder and is not copied.`,
          fix: "Make it a TerraformAsset.",
        })),
    );
}

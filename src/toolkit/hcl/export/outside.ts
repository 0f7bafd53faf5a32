import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { Problem } from "../../../support/errors";
import { isWithin } from "../../../support/files";
import { isObject } from "../../../support/objects";
import { appsAround, hasApp } from "../../app-folders";
import { physical } from "../paths";
import type { Attribute, Block } from "../print";
import type { Configuration } from "./convert";
import { readsLocalState } from "./state";

const CLIMBING_PATH = /(?<=^|"|\$\{path\.(?:module|root|cwd)\}\/)\.\.\/[^"$\n]{1,200}/g;
const ABSOLUTE_PATH = /(?<=^|[\s"'=])\/[^\s"'$]{1,500}/g;
/** An absolute path that a function reads, such as `filemd5` or `templatefile`. */
const READ_PATH = /(?<=\b(?:template)?file\w{0,16}\(\s{0,16}")\/[^"$\n]{1,500}(?=")/g;
/** Arguments that providers read as a path on the machine that runs Terraform. */
const FILE_ARGUMENT = /^(filename|source|source_(dir|file))$/;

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

/** Returns the paths in a text that climb out of the stack's folder or that only this machine has. */
function foreignPaths(text: string, isFile: boolean, folder: string, project: string): string[] {
  const all = (pattern: RegExp): string[] => text.match(pattern) ?? [];
  // Any other absolute path may be meant for a host, as /etc/hosts in a script is.
  const paths = [
    ...all(CLIMBING_PATH).filter((file) => !isWithin(folder, resolve(folder, file))),
    ...all(READ_PATH),
    ...(isFile && isAbsolute(text)
      ? [text]
      : all(ABSOLUTE_PATH).filter((file) => isWithin(project, physical(file)))),
  ];
  return [...new Set(paths)].filter((file) => existsSync(resolve(folder, file)));
}

/** A warning for each file that an argument names by a path that won't lead to it from the export, or on another machine. */
export function filesLeftBehind({ blocks, origins }: Configuration, folder: string): Problem[] {
  const project = appsAround(folder).find(hasApp) ?? folder;
  return blocks
    .flatMap(({ block }) => attributesBelow(block))
    .flatMap(({ name, path, value }) =>
      strings(value.json)
        .flatMap((text) => foreignPaths(text, FILE_ARGUMENT.test(name), folder, project))
        .map((file) => {
          const isInside = isWithin(folder, physical(resolve(folder, file)));
          return {
            at: origins.get(path)?.at,
            message: `${path}: ${file} is ${isInside ? "a path on this machine" : "outside the stack's folder and is not copied"}.`,
            fix: isInside ? "Write it from ${path.module}." : "Make it a TerraformAsset.",
          };
        }),
    );
}

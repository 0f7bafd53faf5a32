import { existsSync } from "node:fs";
import { isAbsolute, join, posix, resolve } from "node:path";
import type { Problem } from "../../../support/errors";
import { isObject } from "../../../support/objects";
import { escapeTags } from "../language";
import { physical, wayTo } from "../paths";
import type { Block, Json, Value } from "../print";
import type { Configuration } from "./convert";
import { attributeOf, nestedBlocks, paragraphs } from "./items";
import type { Settings } from "./settings";

const DEFAULT_STATE = "terraform.tfstate";
const DEFAULT_WORKSPACES = "terraform.tfstate.d";
const OWN_FOLDER = /^\$\{path\.(module|root|cwd)\}\//;

/** The stack's folder and its export's, as physical paths. */
interface Move {
  readonly from: string;
  readonly to: string;
}

/** Returns the path from the export to the same file. Nothing when the path starts with an expression. */
function rebase(path: Json, kind: Value["kind"], { from, to }: Move): string | undefined {
  if (typeof path !== "string") return undefined;
  if (isAbsolute(path)) return path;
  if (kind === "literal") return posix.join(wayTo(to, from), path);
  const inside = path.replace(OWN_FOLDER, "");
  if (/^[$%]\{/.test(inside)) return undefined;
  const way = escapeTags(wayTo(to, from));
  return /[$%]\{/.test(inside) ? `${way}/${inside}` : posix.join(way, inside);
}

/** Returns the local backend, added to the configuration if that declares no backend. */
function localBackend(configuration: Configuration, settings: Settings): [Configuration, Block | undefined] {
  const blocks = configuration.blocks.map(({ block }) => block).filter(({ type }) => type === "terraform");
  const declared = blocks.flatMap(nestedBlocks).find(({ type }) => type === "backend" || type === "cloud");
  if (declared) return [configuration, declared.labels[0] === "local" ? declared : undefined];
  if (settings.otherBackend) return [configuration, undefined];

  const backend: Block = { kind: "block", type: "backend", labels: ["local"], body: [] };
  const [first] = blocks;
  if (first) {
    first.body = paragraphs([first.body, [backend]]);
    return [configuration, backend];
  }
  const block: Block = { kind: "block", type: "terraform", labels: [], body: [backend] };
  return [{ ...configuration, blocks: [{ block, construct: [] }, ...configuration.blocks] }, backend];
}

function rebaseBackend(backend: Block, move: Move): void {
  const defaults = new Map([["path", DEFAULT_STATE]]);
  if (existsSync(join(move.from, DEFAULT_WORKSPACES))) defaults.set("workspace_dir", DEFAULT_WORKSPACES);
  for (const name of ["path", "workspace_dir"]) {
    const given = attributeOf(backend, name);
    const kind = given?.value.kind ?? "literal";
    const json = rebase(given?.value.json ?? defaults.get(name) ?? null, kind, move);
    if (json === undefined) continue;
    if (given) given.value = { kind, json };
    else
      backend.body.push({
        kind: "attribute",
        name,
        value: { kind, json },
        path: `terraform.backend.${name}`,
      });
  }
}

/** Rebases the paths of a `terraform_remote_state`. Returns whether it is sure to read the same state. */
function rebaseRemoteState(data: Block, move: Move): boolean {
  const given = attributeOf(data, "config");
  const config = given?.value.json ?? {};
  if (!isObject(config)) return false;
  const paths: Record<string, Json> = { ...config };
  paths.path ??= DEFAULT_STATE;
  if (attributeOf(data, "workspace")) paths.workspace_dir ??= DEFAULT_WORKSPACES;
  for (const name of ["path", "workspace_dir"].filter((key) => paths[key])) {
    const path = rebase(paths[name] ?? null, "expression", move);
    if (path === undefined) return false;
    paths[name] = path;
  }
  const value: Value = { kind: "expression", json: paths };
  if (given) given.value = value;
  else data.body.push({ kind: "attribute", name: "config", value, path: "config" });
  return true;
}

/** Whether the block reads another stack's state from a file. */
export function readsLocalState(block: Block): boolean {
  return (
    block.labels[0] === "terraform_remote_state" && attributeOf(block, "backend")?.value.json === "local"
  );
}

/** Returns where a local backend keeps its state, once its paths are rebased. */
function statePaths(backend: Block, { to }: Move): string[] {
  return ["path", "workspace_dir"]
    .map((name) => attributeOf(backend, name)?.value.json)
    .filter((path) => typeof path === "string")
    .map((path) => physical(resolve(to, path)));
}

/** Makes the paths of local state lead from the export to the same files, and warns of paths that won't. */
export function keepState(
  original: Configuration,
  settings: Settings,
  move: Move,
): { configuration: Configuration; states: string[]; warnings: Problem[] } {
  const [configuration, backend] = localBackend(original, settings);
  if (backend) rebaseBackend(backend, move);

  const warnings: Problem[] = [];
  if (settings.otherBackend?.type === "local")
    warnings.push({
      at: { file: settings.otherBackend.file },
      message:
        "This file is copied as it is, so a relative path in its local backend leads to another state.",
      fix: "Make the path absolute.",
    });
  // A check can hold a data source of its own.
  const blocks = configuration.blocks.flatMap(({ block }) =>
    block.type === "check" ? nestedBlocks(block) : block,
  );
  for (const data of blocks.filter(readsLocalState)) {
    if (rebaseRemoteState(data, move)) continue;
    const path = attributeOf(data, "backend")?.path ?? "";
    warnings.push({
      at: original.origins.get(path)?.at,
      message: `${path}: The state's path is an expression, so it is kept as it is.`,
      fix: "Make sure that it is absolute.",
    });
  }
  return { configuration, states: backend ? statePaths(backend, move) : [], warnings };
}

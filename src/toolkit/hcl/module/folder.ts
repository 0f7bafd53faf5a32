import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Position, UserError } from "../../../support/errors";
import { CONFIGURATION_FILE, IDENTIFIER } from "../language";
import type { Expression, ParsedBlock } from "../syntax/tree";
import { isResource, readBlocks } from "./file";

const MAX_FILES = 1000;
const MAX_MEGABYTES = 8;

const OVERRIDE = /(^|_)override\.(tf|tofu)(\.json)?$/;

/** A named thing in a module. A local value and a provider each have one attribute, `value`. */
export interface Declaration {
  readonly kind: "variable" | "output" | "module" | "local value" | "provider";
  readonly name: string;
  readonly attributes: Arguments;
  readonly blocks?: readonly ParsedBlock[];
  readonly at: Position;
}

export type Arguments = ReadonlyMap<string, Expression>;

export interface ModuleFolder {
  readonly declarations: readonly Declaration[];
  readonly requiredVersions: readonly Expression[];
  /** The types of its resources and data sources. */
  readonly resourceTypes: readonly string[];
  /** Their arguments, by an address that starts with the kind of block: `resource.aws_vpc.this`. */
  readonly resources: ReadonlyMap<string, Arguments>;
}

/** Reads what a module's files declare, with its override files applied. */
export function readFolder(folder: string): ModuleFolder {
  const names = configurationFiles(folder);
  const merged = new Map<string, Declaration>();
  const resourceTypes = new Set<string>();
  const resources = new Map<string, Arguments>();
  let requiredVersions: Expression[] = [];

  for (const override of [false, true]) {
    for (const name of names.filter((each) => OVERRIDE.test(each) === override)) {
      const file = join(folder, name);
      const blocks = reading(file, () => readBlocks(file));
      const versions = blocks.flatMap(({ type, attributes }) =>
        type === "terraform" ? (attributes.get("required_version") ?? []) : [],
      );
      requiredVersions = override && versions.length > 0 ? versions : [...requiredVersions, ...versions];
      for (const { type, labels, attributes } of blocks.filter(isResource)) {
        const address = [type, ...labels].join(".");
        resources.set(address, new Map([...(resources.get(address) ?? []), ...attributes]));
        resourceTypes.add(labels[0] ?? "");
      }
      for (const declaration of blocks.flatMap(declarationsIn)) merge(merged, declaration, override);
    }
  }
  return {
    declarations: [...merged.values()],
    requiredVersions,
    resourceTypes: [...resourceTypes],
    resources,
  };
}

function declarationsIn(block: ParsedBlock): Declaration[] {
  const { type, labels, attributes, blocks, at } = block;
  const isNamed = type === "variable" || type === "output" || type === "module";
  if (!isNamed && type !== "locals" && type !== "terraform") return [];
  if (labels.length !== (isNamed ? 1 : 0)) {
    const message = `A ${type} block takes ${isNamed ? "one name" : "no name"}.`;
    throw new UserError("invalid-module", { message, at });
  }
  if (isNamed) return [{ kind: type, name: labels[0] ?? "", attributes, blocks, at }];

  // Local values and providers are declared and overridden one by one.
  const holders = type === "locals" ? [block] : blocks.filter((each) => each.type === "required_providers");
  return holders
    .flatMap((holder) => [...holder.attributes])
    .map(([name, value]) => ({
      kind: type === "locals" ? "local value" : "provider",
      name,
      attributes: new Map([["value", value]]),
      at: value.origin?.at ?? at,
    }));
}

function merge(merged: Map<string, Declaration>, next: Declaration, override: boolean): void {
  const what = `The ${next.kind} ${JSON.stringify(next.name)}`;
  const refuse = (problem: string, fix: string): UserError =>
    new UserError("invalid-module", { message: `${what} ${problem}.`, fix, at: next.at });
  const base = merged.get(what);
  if (!IDENTIFIER.test(next.name)) {
    throw refuse(
      "has an invalid name",
      "Start with a letter or an underscore, and go on with letters, digits, underscores and hyphens.",
    );
  }
  if (base && !override)
    throw refuse(`is already declared at ${base.at.file}:${base.at.line}`, "Remove or rename one of them.");
  if (!base && override && next.kind !== "provider")
    throw refuse("overrides nothing", "Declare it in an ordinary file first.");
  merged.set(what, base ? { ...base, attributes: new Map([...base.attributes, ...next.attributes]) } : next);
}

function configurationFiles(folder: string): string[] {
  const at = { file: folder };
  const candidates = new Set(
    reading(folder, () => readdirSync(folder)).filter((name) => CONFIGURATION_FILE.test(name)),
  );
  const files = [...candidates]
    // As in OpenTofu, x.tofu takes the place of x.tf.
    .filter(
      (name) => !/\.tf(\.json)?$/.test(name) || !candidates.has(name.replace(/\.tf(\.json)?$/, ".tofu$1")),
    )
    .sort()
    .map((name) => ({ name, stats: reading(join(folder, name), () => statSync(join(folder, name))) }))
    .filter(({ stats }) => stats.isFile());
  if (files.length === 0) {
    throw new UserError("invalid-module", {
      message: "This folder has no .tf or .tf.json files.",
      fix: "Name a module's folder.",
      at,
    });
  }
  if (
    files.length > MAX_FILES ||
    files.reduce((sum, { stats }) => sum + stats.size, 0) > MAX_MEGABYTES * 2 ** 20
  ) {
    const message = `A module may have at most ${MAX_FILES} files and ${MAX_MEGABYTES} MiB of configuration.`;
    throw new UserError("too-large", { message, fix: "Split it.", at });
  }
  return files.map(({ name }) => name);
}

/** Runs `read`, and turns a failure of the file system into a refusal. */
function reading<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof UserError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    const reason =
      code === "ENOENT"
        ? "does not exist"
        : code === "ENOTDIR"
          ? "is not a folder"
          : `cannot be read (${code})`;
    throw new UserError("invalid-file", { message: `This path ${reason}.`, at: { file } });
  }
}

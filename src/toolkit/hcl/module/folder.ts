import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../../support/errors";
import { readJson } from "../../../support/json";
import { CONFIGURATION_FILE, IDENTIFIER } from "../language";
import type { Source } from "./expression";
import { readJsonBlocks } from "./json";
import { loadParser, readNativeFile } from "./native";
import { type Block, duplicate } from "./syntax";

const MAX_FILES = 1000;
const MAX_MEGABYTES = 8;

const OVERRIDE = /(^|_)override\.(tf|tofu)(\.json)?$/;

/** One block for each variable, output, module call, local value and provider, with override files applied. */
export async function readFolder(folder: string): Promise<Block[]> {
  const names = configurationFiles(folder);
  const parser = await loadParser();
  const merged = new Map<string, Block>();
  const resources: Block[] = [];
  let settings: Block[] = [];

  for (const override of [false, true]) {
    for (const name of names.filter((each) => OVERRIDE.test(each) === override)) {
      const file = join(folder, name);
      const blocks = name.endsWith(".json")
        ? readJsonBlocks(
            parser,
            reading(file, () => readJson(file)),
          )
        : await readNativeFile(parser, readSource(file));
      const versions = blocks.filter(
        ({ kind, attributes }) => kind === "terraform" && attributes.has("required_version"),
      );
      settings = override && versions.length > 0 ? versions : [...settings, ...versions];
      for (const block of blocks) if (block.kind === "resource") resources.push(block);
      for (const block of blocks.flatMap(declarationsIn)) merge(merged, block, override);
    }
  }
  return [...merged.values(), ...settings, ...resources];
}

/** Locals and providers are declared and overridden one by one, so each becomes a block with one `value`. */
function declarationsIn(block: Block): Block[] {
  const { kind, attributes } = block;
  if (kind === "terraform" || kind === "resource") return [];
  if (kind !== "locals" && kind !== "required_providers") return [block];
  return [...attributes].map(([name, value]) => ({
    kind,
    name,
    attributes: new Map([["value", value]]),
    at: value.at,
  }));
}

function merge(merged: Map<string, Block>, block: Block, override: boolean): void {
  const { kind, name, at } = block;
  const noun = kind === "locals" ? "local value" : kind === "required_providers" ? "provider" : kind;
  const what = `The ${noun} ${JSON.stringify(name)}`;
  const base = merged.get(what);
  if (!IDENTIFIER.test(name)) {
    const fix =
      "Start with a letter or an underscore, and go on with letters, digits, underscores and hyphens.";
    throw new UserError({ message: `${what} has an invalid name.`, fix, at });
  }
  if (base && !override) throw duplicate(what, at, base.at);
  if (!base && override && kind !== "required_providers") {
    throw new UserError({
      message: `${what} overrides nothing.`,
      fix: "Declare it in an ordinary file first.",
      at,
    });
  }
  merged.set(
    what,
    base ? { ...base, attributes: new Map([...base.attributes, ...block.attributes]) } : block,
  );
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
    throw new UserError({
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
    throw new UserError({ message, fix: "Split it.", at });
  }
  return files.map(({ name }) => name);
}

function readSource(file: string): Source {
  const text = reading(file, () => readFileSync(file, "utf8"));
  return { file, text: text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n") };
}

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
    throw new UserError({ message: `This path ${reason}.`, at: { file } });
  }
}

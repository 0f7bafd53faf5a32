import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../../support/errors";
import { type JsonNode, readJson } from "../../../support/json";
import { STACK_FILE } from "../../terraform/manifest";
import type { Requirement } from "../../terraform/schema";
import { blocksOf } from "../json-blocks";
import { CONFIGURATION_FILE } from "../language";

interface TerraformBlock {
  readonly required_providers?: unknown;
  readonly backend?: unknown;
  readonly cloud?: unknown;
}

/** What the `terraform` blocks of a stack's folder say, in whichever file. */
export interface Settings {
  readonly requirements: ReadonlyMap<string, Requirement>;
  /** The backend that a hand-written file beside the stack's own declares. */
  readonly otherBackend?: { readonly file: string; readonly type: string };
}

const objects = (value: unknown): object[] =>
  [value].flat().filter((item) => typeof item === "object" && item !== null);

function fromJson(root: JsonNode): TerraformBlock[] {
  return blocksOf(root, "terraform", 0).flatMap(({ body }) => objects(JSON.parse(body.raw)));
}

async function fromFile(file: string): Promise<TerraformBlock[]> {
  if (file.endsWith(".json")) return fromJson(readJson(file));
  const { parse } = await import("@cdktf/hcl2json");
  try {
    return objects((await parse(file, readFileSync(file, "utf8"))).terraform);
  } catch (error) {
    const text = error instanceof Error ? error.message : String(error);
    const [, line, reason = text] = /:(\d+),[\d,-]+: ([^\n\]]*)/.exec(text) ?? [];
    throw new UserError({
      at: { file, line: line ? Number(line) : undefined },
      message: `this is not valid HCL: ${reason}`,
    });
  }
}

export async function readSettings(folder: string, root: JsonNode): Promise<Settings> {
  const blocks = fromJson(root);
  let otherBackend: Settings["otherBackend"];
  for (const name of readdirSync(folder).sort()) {
    if (name === STACK_FILE || !CONFIGURATION_FILE.test(name)) continue;
    const file = join(folder, name);
    for (const block of await fromFile(file)) {
      blocks.push(block);
      const [type] = block.cloud ? ["cloud"] : objects(block.backend).flatMap(Object.keys);
      if (type) otherBackend = { file, type };
    }
  }
  const requirements = blocks
    .flatMap((block) => objects(block.required_providers))
    .flatMap((block): [string, unknown][] => Object.entries(block))
    .map(([name, value]): [string, Requirement] => {
      const { source, version } = (typeof value === "string" ? { version: value } : (value ?? {})) as {
        source?: unknown;
        version?: unknown;
      };
      return [
        name,
        {
          source: typeof source === "string" ? source : name,
          version: typeof version === "string" ? version : undefined,
        },
      ];
    });
  return { requirements: new Map(requirements), otherBackend };
}

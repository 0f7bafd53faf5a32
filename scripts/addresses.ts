// The Terraform addresses that users' states may hold, as `<stack> <address>` with no instance keys.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "@cdktf/hcl2json";
import { addStage, loadSite, synthesize } from "../src";
import { packagePath } from "../src/support/package";
import { withScratch } from "../src/support/scratch";
import { withoutKeys } from "../src/toolkit/terraform/references";

export const LIST = packagePath("stacks/addresses.txt");

type OneOrMany<T> = T | T[];
interface Configuration {
  readonly resource?: Record<string, Record<string, unknown>>;
  readonly module?: Record<string, OneOrMany<{ source: string }>>;
  readonly moved?: OneOrMany<{ from: string }>;
  readonly removed?: OneOrMany<{ from: string }>;
}

export interface Addresses {
  readonly present: string[];
  /** Resources or whole modules that a `moved` or `removed` block accounts for. */
  readonly departed: string[];
}

export async function addressesIn(folder: string, prefix: string): Promise<Addresses> {
  const found: Addresses = { present: [], departed: [] };
  for (const name of readdirSync(folder).filter((file) => /\.tf(\.json)?$/.test(file))) {
    const text = readFileSync(join(folder, name), "utf8");
    const file = (name.endsWith(".json") ? JSON.parse(text) : await parse(name, text)) as Configuration;
    for (const [type, resources] of Object.entries(file.resource ?? {}))
      found.present.push(...Object.keys(resources).map((resource) => `${prefix}${type}.${resource}`));
    for (const { from } of [file.moved ?? [], file.removed ?? []].flat())
      found.departed.push(prefix + withoutKeys(from.replace(/^\$\{(.*)\}$/, "$1")));
    for (const [module, calls] of Object.entries(file.module ?? {})) {
      for (const { source } of [calls].flat()) {
        const inner = await addressesIn(join(folder, source), `${prefix}module.${module}.`);
        found.present.push(...inner.present);
        found.departed.push(...inner.departed);
      }
    }
  }
  return found;
}

/** Of both partitions, whose edges differ. */
export async function currentAddresses(): Promise<Addresses> {
  return together([await addressesOf("everything"), await addressesOf("china")]);
}

function together(parts: readonly Addresses[]): Addresses {
  return {
    present: parts.flatMap(({ present }) => present),
    departed: parts.flatMap(({ departed }) => departed),
  };
}

function addressesOf(site: string): Promise<Addresses> {
  return withScratch(async (out) => {
    const { stages } = loadSite(packagePath(`__tests__/fixtures/sites/${site}.yaml`));
    const names = await synthesize((app) => stages.forEach((stage) => addStage(app, stage)), out);
    return together(
      await Promise.all(names.map((name) => addressesIn(join(out, "stacks", name), `${name} `))),
    );
  });
}

export function listedAddresses(): string[] {
  return readFileSync(LIST, "utf8")
    .split("\n")
    .filter((line) => line && !line.startsWith("#"));
}

/** Listed addresses that Terraform would now destroy. */
export function vanished(listed: readonly string[], { present, departed }: Addresses): string[] {
  const accountedFor = (address: string): boolean =>
    departed.some((from) => `${address}.`.startsWith(`${from}.`));
  return listed.filter((address) => !present.includes(address) && !accountedFor(address));
}

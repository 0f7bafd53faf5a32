// A module configures no provider and has no backend. Its caller gives it a configuration for each that the stacks had.
import { isObject } from "../../../support/objects";
import { attributeOf, nestedBlocks } from "../export/items";
import { freeName } from "../paths";
import { type Block, type Json, printHcl } from "../print";
import { bare, block, literal, mentionedBy, nameOf, textArgument, without } from "./blocks";
import type { Part } from "./part";

/** One provider block of a stack, and the configuration of the module that stands for it. */
export interface ProviderUse {
  readonly part: Part;
  readonly provider: string;
  readonly settings: Block;
  /** Its alias in the part, and in the module. */
  readonly alias: string | undefined;
  readonly moduleAlias: string | undefined;
}

export interface Requirement {
  readonly source: string;
  readonly version?: string;
}

/** What the `terraform` blocks of some stacks ask for. */
export interface Requirements {
  readonly terraform: readonly string[];
  readonly providers: ReadonlyMap<string, Requirement>;
}

export const providerAddress = (provider: string, alias: string | undefined): string =>
  alias === undefined ? provider : `${provider}.${alias}`;

const identityOf = (settings: Block): string =>
  printHcl([without(settings, "alias", "default_tags")]).replace(/\s+/g, " ");

/** Takes the provider blocks out. Stacks whose providers are set up alike share one configuration. */
export function takeProviders(parts: readonly Part[]): ProviderUse[] {
  const found = parts.flatMap((part) =>
    part.blocks("provider").map((settings) => ({
      part,
      settings,
      provider: nameOf(settings),
      alias: textArgument(settings, "alias"),
      identity: identityOf(settings),
    })),
  );
  for (const { part, settings } of found) {
    if (mentionedBy(settings).some((address) => !/^(var|local|path|terraform)\./.test(address)))
      part.warnings.push(
        part.problemWith(
          settings,
          "It is set up from what the stack reads or makes, and the module's caller must now do that.",
          "Give the stack outputs for those values.",
        ),
      );
    part.remove([settings]);
  }

  // The default is the one that most stacks have. Of equals it is the last, since helper stacks come first.
  const defaults = found.filter(({ alias }) => alias === undefined);
  const share = (identity: string): number => defaults.filter((each) => each.identity === identity).length;
  const taken = new Map(
    defaults
      .toSorted((a, b) => share(a.identity) - share(b.identity))
      .map(({ provider, identity }) => [provider, identity]),
  );
  return found.map(({ identity, ...use }) => {
    const { provider, alias, part } = use;
    if (alias === undefined && taken.get(provider) === identity) return { ...use, moduleAlias: undefined };
    const first = defaults.find((each) => each.identity === identity)?.part ?? part;
    const moduleAlias = freeName(
      alias ?? first.stack.part,
      (name) => (taken.get(providerAddress(provider, name)) ?? identity) !== identity,
    );
    taken.set(providerAddress(provider, moduleAlias), identity);
    return { ...use, moduleAlias };
  });
}

/** Takes the `terraform` blocks out, and their backends with them. */
export function takeRequirements(part: Part): Requirements {
  const settings = part.blocks("terraform");
  part.remove(settings);
  const providers = settings
    .flatMap(nestedBlocks)
    .flatMap(({ type, body }) => (type === "required_providers" ? body : []))
    .flatMap((item) =>
      item.kind === "attribute" ? [[item.name, requirementOf(item.name, item.value.json)] as const] : [],
    );
  return {
    terraform: settings.flatMap((each) => textArgument(each, "required_version") ?? []),
    providers: new Map(providers),
  };
}

function requirementOf(name: string, json: Json): Requirement {
  const fields = (isObject(json) ? json : { version: json }) as Partial<Requirement>;
  const { source = name, version } = fields;
  return { source: source.includes("/") ? source : `hashicorp/${source}`, version };
}

export function mergeRequirements(all: readonly Requirements[]): Requirements {
  return {
    terraform: [...new Set(all.flatMap(({ terraform }) => terraform))],
    providers: new Map(all.flatMap(({ providers }) => [...providers])),
  };
}

/** An exact version would leave the caller no choice. */
export const asLowerBound = (version: string): string => version.replace(/^\s*=?\s*(?=v?\d[^,]*$)/, ">= ");

/** The `terraform` block of a module that expects these configurations, such as `aws` and `aws.west`. */
export function settingsBlock(
  { terraform, providers }: Requirements,
  configurations: readonly string[],
  spell = asLowerBound,
): Block {
  const entries = new Map(providers);
  const aliased = [...new Set(configurations.filter((address) => address.includes(".")))];
  for (const [name = ""] of aliased.map((address) => address.split(".")))
    if (!entries.has(name)) entries.set(name, { source: `hashicorp/${name}` });

  const required = [...entries].map(([name, { source, version }]) => {
    const aliases = aliased.filter((address) => address.startsWith(`${name}.`));
    const fields = {
      source: JSON.stringify(source),
      ...(version !== undefined && { version: JSON.stringify(spell(version)) }),
      ...(aliases.length > 0 && { configuration_aliases: aliases }),
    };
    return [name, bare(fields)] as const;
  });
  return block(
    "terraform",
    [],
    { required_version: terraform.length > 0 ? literal(terraform.map(spell).join(", ")) : undefined },
    required.length > 0 ? [block("required_providers", [], Object.fromEntries(required))] : [],
  );
}

/** The alias of the provider that a resource or a data source names, if it names one. */
export function aliasUsedBy(holder: Block): string | undefined {
  const named = attributeOf(holder, "provider")?.value.json;
  return typeof named === "string" ? /\.([\w-]+)/.exec(named)?.[1] : undefined;
}

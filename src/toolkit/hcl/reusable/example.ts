// `examples/basic/`: a root that calls the module.
import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../../support/objects";
import { attributeOf } from "../export/items";
import { argumentsIn } from "../export/rewrite";
import { hasTags } from "../language";
import type { Block, Json } from "../print";
import { bare, block, expression, literal, nameOf, reference, textArgument, without } from "./blocks";
import { providerAddress, type ProviderUse, type Requirements, settingsBlock } from "./providers";

export interface ExampleValues {
  /** For the default AWS provider, in place of the stacks' own. */
  readonly region?: string;
  /** By variable. The example asks for a required one that is not here. */
  readonly inputs?: Readonly<Record<string, Json>>;
}

/** What a caller sees of a module. */
export interface Interface {
  readonly name: string;
  readonly folder: string;
  readonly requirements: Requirements;
  readonly uses: readonly ProviderUse[];
  readonly variables: readonly Block[];
  readonly outputs: readonly Block[];
}

/** The default tags that all of these providers have, but for computed ones. */
function commonTags(uses: readonly ProviderUse[]): Record<string, Json> {
  const each = uses.map(({ settings }) => {
    const tags = argumentsIn(settings).find(
      ([{ name }, around]) => name === "tags" && around[1]?.type === "default_tags",
    )?.[0].value.json;
    return (isObject(tags) ? tags : {}) as Record<string, Json>;
  });
  return Object.fromEntries(
    Object.entries(each[0] ?? {}).filter(
      ([key, value]) =>
        !hasTags(JSON.stringify([key, value])) && each.every((tags) => isDeepStrictEqual(tags[key], value)),
    ),
  );
}

/** Only the region and the tags are copied: the other settings say who deploys, and may be secret. */
function providerBlock(
  same: readonly ProviderUse[],
  { provider, moduleAlias, settings }: ProviderUse,
  values: ExampleValues,
): Block {
  const own = textArgument(settings, "region");
  const region =
    (provider === "aws" && moduleAlias === undefined ? values.region : undefined) ??
    (own === undefined || hasTags(own) ? undefined : own);
  const tags = commonTags(same);
  return block(
    "provider",
    [provider],
    {
      alias: moduleAlias === undefined ? undefined : literal(moduleAlias),
      region: region === undefined ? undefined : literal(region),
    },
    Object.keys(tags).length > 0 ? [block("default_tags", [], { tags: expression(tags) })] : [],
  );
}

/** Returns the blocks of each file. */
export function example(
  { name, requirements, uses, variables, outputs }: Interface,
  values: ExampleValues,
  source = "../..",
): Map<string, Block[]> {
  const configured = (use: ProviderUse): string => providerAddress(use.provider, use.moduleAlias);
  const addresses = [...new Set(uses.map(configured))].sort();
  const providers = addresses.flatMap((address) => {
    const same = uses.filter((use) => configured(use) === address);
    return same[0] ? providerBlock(same, same[0], values) : [];
  });
  const passed = addresses.some((address) => address.includes("."))
    ? bare(Object.fromEntries(addresses.map((each) => [each, each])))
    : undefined;

  const given = Object.entries(values.inputs ?? {}).filter(([input]) =>
    variables.some((each) => nameOf(each) === input),
  );
  const asked = variables.filter(
    (each) => !attributeOf(each, "default") && !given.some(([input]) => input === nameOf(each)),
  );
  const inputs = [
    ...asked.map((each) => [nameOf(each), reference(`var.${nameOf(each)}`)] as const),
    ...given.map(([input, json]) => [input, literal(json)] as const),
  ];
  const call = block(
    "module",
    [name],
    { source: literal(source) },
    { providers: passed },
    Object.fromEntries(inputs),
  );
  const results = outputs.map((each) =>
    block("output", [nameOf(each)], {
      value: reference(`module.${name}.${nameOf(each)}`),
      sensitive: attributeOf(each, "sensitive")?.value,
    }),
  );
  const files: [string, Block[]][] = [
    ["main.tf", [...providers.filter(({ body }) => body.length > 0), call]],
    ["variables.tf", asked.map((each) => without(each, "validation"))],
    ["outputs.tf", results],
    ["versions.tf", [settingsBlock(requirements, [], (version) => version)]],
  ];
  return new Map(files.filter(([, blocks]) => blocks.length > 0));
}

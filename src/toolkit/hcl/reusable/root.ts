// The root of a module with several parts: it declares their variables, calls them, and passes their outputs on.
import { attributeOf, nestedBlocks } from "../export/items";
import { freeName } from "../paths";
import { type Block, printHcl, type Value } from "../print";
import { bare, block, literal, mentionedBy, nameOf, reference, without } from "./blocks";
import { PARTS } from "./layout";
import type { Part } from "./part";
import { providerAddress, type ProviderUse, type Requirements } from "./providers";

export interface Root {
  readonly variables: readonly Block[];
  readonly calls: readonly Block[];
  readonly outputs: readonly Block[];
}

export const folderOf = ({ stack }: Part): string => `${PARTS}/${stack.part}`;

interface Owned {
  readonly part: Part;
  readonly declaration: Block;
}

/** A name stays where all who have it mean the same. Otherwise each gets its part's name before it. */
function rootNames(all: readonly Owned[], isSame: (a: Block, b: Block) => boolean): Map<Block, string> {
  const plain = new Set(all.map(({ declaration }) => nameOf(declaration)));
  return new Map(
    all.map(({ part, declaration }) => {
      const name = nameOf(declaration);
      const isShared = all.every(
        (other) => nameOf(other.declaration) !== name || isSame(other.declaration, declaration),
      );
      return [
        declaration,
        isShared ? name : freeName(`${part.stack.part}_${name}`, (each) => plain.has(each)),
      ];
    }),
  );
}

export function assembleRoot(
  parts: readonly Part[],
  uses: readonly ProviderUse[],
  requirementsOf: (part: Part) => Requirements,
): Root {
  const owned = (type: string): Owned[] =>
    parts.flatMap((part) => part.blocks(type).map((declaration) => ({ part, declaration })));
  const inputs = owned("variable").filter(({ part, declaration }) => !part.wired.has(nameOf(declaration)));
  const names = rootNames(inputs, (a, b) => printHcl([a]) === printHcl([b]));
  const nameFor = (declaration: Block): string => names.get(declaration) ?? "";

  const variables = new Map<string, Block>();
  for (const { part, declaration } of inputs) {
    // A validation moves to the root if all that it refers to is there under the same name.
    const visible = inputs.flatMap((each) =>
      each.part === part && nameFor(each.declaration) === nameOf(each.declaration)
        ? `var.${nameOf(each.declaration)}`
        : [],
    );
    const moves = (validation: Block): boolean =>
      mentionedBy(validation).every((address) => visible.includes(address));
    const validations = nestedBlocks(declaration);
    const { body } = without(declaration, "validation");
    variables.set(
      nameFor(declaration),
      block("variable", [nameFor(declaration)], body, validations.filter(moves)),
    );
    declaration.body = [
      ...without(declaration, "validation", "default").body,
      ...validations.filter((each) => !moves(each)),
    ];
  }

  const calls = parts.map((part) => {
    const passed = inputs.flatMap((each) =>
      each.part === part ? [[nameOf(each.declaration), `var.${nameFor(each.declaration)}`] as const] : [],
    );
    const references = (pairs: Iterable<readonly [string, string]>): Record<string, Value> =>
      Object.fromEntries([...pairs].map(([name, value]) => [name, reference(value)]));
    const providers = providersFor(part, uses, requirementsOf(part));
    return block(
      "module",
      [part.stack.part],
      { source: literal(`./${folderOf(part)}`) },
      { providers: providers && bare(providers) },
      references(passed),
      references(part.wired),
    );
  });

  const results = owned("output").filter(({ part, declaration }) => !part.internal.has(nameOf(declaration)));
  const outputNames = rootNames(results, (a, b) => a === b);
  const outputs = results.map(({ part, declaration }) => {
    const kept = (name: string): Value | undefined => attributeOf(declaration, name)?.value;
    return block("output", [outputNames.get(declaration) ?? ""], {
      description: kept("description"),
      value: reference(`module.${part.stack.part}.${nameOf(declaration)}`),
      sensitive: kept("sensitive"),
    });
  });
  const isOptional = (variable: Block): number => Number(attributeOf(variable, "default") !== undefined);
  const sorted = [...variables.values()].sort(
    (a, b) => isOptional(a) - isOptional(b) || nameOf(a).localeCompare(nameOf(b), "en"),
  );
  return { variables: sorted, calls, outputs };
}

/** Nothing if the part inherits all that it needs. Once one provider is passed, none is inherited. */
function providersFor(
  part: Part,
  uses: readonly ProviderUse[],
  { providers }: Requirements,
): Record<string, string> | undefined {
  const own = uses.filter((use) => use.part === part);
  if (own.every(({ moduleAlias }) => moduleAlias === undefined)) return undefined;
  return Object.fromEntries([
    ...[...providers.keys()]
      .filter((name) => !own.some(({ provider }) => provider === name))
      .map((name) => [name, name] as const),
    ...own.map(
      ({ provider, alias, moduleAlias }) =>
        [providerAddress(provider, alias), providerAddress(provider, moduleAlias)] as const,
    ),
  ]);
}

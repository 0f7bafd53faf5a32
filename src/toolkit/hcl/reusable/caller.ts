// The account, the region and the partition are the caller's: a module asks its provider for them.
import { readFileSync, statSync } from "node:fs";
import { UserError } from "../../../support/errors";
import { hints } from "../../../support/hints";
import { addressOf } from "../export/addresses";
import { argumentsIn } from "../export/rewrite";
import { hasTags } from "../language";
import { freeName } from "../paths";
import type { Attribute, Block } from "../print";
import { bare, block, reference, textArgument } from "./blocks";
import type { Part } from "./part";
import { aliasUsedBy, providerAddress, type ProviderUse } from "./providers";
import { asWord, replaceText, rewriteValues, stillHolding } from "./text";

const ACCOUNT = /^\d{12}$/;
const ACCOUNT_IN_ARN = /(?<=arn:[^\s:]+:[\w-]+:[^\s:]*:)\d{12}(?=:)/g;
const PARTITION = /(?<=\barn:)aws(?:-[a-z-]+)?(?=:)/g;
/** CloudFront takes its certificates and firewalls from here, wherever the rest is. */
const GLOBAL_REGION = "us-east-1";
const NOT_OF_A_GLOBAL_ARN = String.raw`(?<!:acm:us-east-1)(?!:[^:]*:global/)`;
const MAX_SEARCHED_BYTES = 10e6;

const SOURCES = { account_id: "aws_caller_identity", region: "aws_region", partition: "aws_partition" };
type Fact = keyof typeof SOURCES;

/** A zone, such as eu-west-1a, follows its region. The ARN of another account's resource doesn't. */
function regionPattern(region: string, accounts: readonly string[]): RegExp {
  const foreign = `:${accounts.map((id) => `(?!${id})`).join("")}\\d{12}:`;
  return asWord(region, `(?!\\d|${foreign})${NOT_OF_A_GLOBAL_ARN}`);
}

function regionOf({ settings }: ProviderUse): string | undefined {
  const region = textArgument(settings, "region");
  return region === undefined || hasTags(region) ? undefined : region;
}

/** The account that a provider is held to, or else the one of the role that it assumes. */
function accountOf({ settings }: ProviderUse): string | undefined {
  const given = (wanted: string): unknown[] =>
    argumentsIn(settings).flatMap(([{ name, value }]) => (name === wanted ? [value.json].flat() : []));
  const [allowed, ...more] = given("allowed_account_ids");
  if (typeof allowed === "string" && ACCOUNT.test(allowed) && more.length === 0) return allowed;
  return JSON.stringify(given("role_arn").at(-1) ?? "").match(ACCOUNT_IN_ARN)?.[0];
}

/** Adds a data source and a local value for each fact that a part turns out to need. */
class Lookups {
  private readonly known = new Map<string, string>();

  constructor(
    private readonly part: Part,
    private readonly isOldProvider: boolean,
  ) {}

  of(fact: Fact, alias: string | undefined): string {
    const wanted = alias === undefined ? fact : `${alias}_${fact}`;
    const found = this.known.get(wanted) ?? this.add(fact, alias, wanted);
    this.known.set(wanted, found);
    return found;
  }

  private add(fact: Fact, alias: string | undefined, wanted: string): string {
    const { part } = this;
    const taken = [
      ...part.blocks("data").map(addressOf),
      ...part.blocks("locals").flatMap((each) => argumentsIn(each).map(([{ name }]) => name)),
    ];
    const type = SOURCES[fact];
    const source = freeName(alias ?? "caller", (name) => taken.includes(`data.${type}.${name}`));
    const local = freeName(taken.includes(wanted) ? `caller_${wanted}` : wanted, (name) =>
      taken.includes(name),
    );
    const attribute = fact === "region" && this.isOldProvider ? "name" : fact;
    part.add(
      block("data", [type, source], {
        provider: alias === undefined ? undefined : bare(providerAddress("aws", alias)),
      }),
    );
    part.add(block("locals", [], { [local]: reference(`data.${type}.${source}.${attribute}`) }));
    return `local.${local}`;
  }
}

export interface CallerOptions {
  /** The stacks' own account, where their provider doesn't say. */
  readonly account?: string | undefined;
  /** The constraint on the AWS provider's version. */
  readonly version?: string | undefined;
}

/** Replaces the account, region and partition of a part's AWS providers. */
export function askCaller(
  part: Part,
  uses: readonly ProviderUse[],
  { account, version = "" }: CallerOptions,
): void {
  if (account !== undefined && !ACCOUNT.test(account))
    throw new UserError("invalid-argument", {
      message: `${hints().option("account")} takes the 12 digits of an account's id.`,
    });
  const all = uses.filter(({ provider }) => provider === "aws");
  const own = all.filter((use) => use.part === part);
  if (own.length === 0) return;
  const lookups = new Lookups(part, /^\D*[1-5]\b/.test(version));
  const accountFor = (use: ProviderUse): string | undefined => accountOf(use) ?? account;
  // A second configuration for that region is there because some service demands it.
  const movingRegion = (use: ProviderUse): string | undefined =>
    use.moduleAlias !== undefined && regionOf(use) === GLOBAL_REGION ? undefined : regionOf(use);

  const accounts = [...new Set(all.flatMap((use) => accountFor(use) ?? []))];

  let movedGlobal: Attribute | undefined;
  for (const [attribute, around] of part.expressions()) {
    const nearest = inOrderFor(around, own);
    const replace = (pattern: RegExp, fact: Fact, use: ProviderUse | undefined): boolean =>
      rewriteValues(
        attribute,
        replaceText(pattern, () => lookups.of(fact, use?.alias)),
      );
    replace(PARTITION, "partition", own.find(({ alias }) => alias === undefined) ?? own[0]);

    const isPinned = (region: string): boolean =>
      region === GLOBAL_REGION &&
      (isRegionArgument(attribute, around) ||
        nearest.slice(0, 1).some((use) => regionOf(use) === region && !movingRegion(use)));
    // Regions first, while an ARN is still one piece of text.
    for (const use of nearest) {
      const region = movingRegion(use);
      if (region === undefined || isPinned(region)) continue;
      if (replace(regionPattern(region, accounts), "region", use) && region === GLOBAL_REGION)
        movedGlobal ??= attribute;
    }
    for (const use of nearest) {
      const id = accountFor(use);
      if (id !== undefined) replace(asWord(id), "account_id", use);
    }
  }
  if (movedGlobal)
    part.warnings.push(
      part.problemAt(
        movedGlobal,
        `Here and elsewhere, ${GLOBAL_REGION} is now the caller's region.`,
        "If a global service needs that very region, synthesize the stack for another, and export that.",
      ),
    );
  const regions = new Set(all.flatMap((use) => movingRegion(use) ?? []));
  for (const id of accounts) warnOfLeftovers(part, id, asWord(id));
  for (const region of regions)
    if (region !== GLOBAL_REGION) warnOfLeftovers(part, region, regionPattern(region, accounts));
  warnOfOtherAccounts(part, accounts);
}

/** The provider of the block itself, then the default one, then the others. */
function inOrderFor([top]: readonly Block[], uses: readonly ProviderUse[]): ProviderUse[] {
  const own = top && aliasUsedBy(top);
  const rank = ({ alias }: ProviderUse): number => (alias === own ? 0 : alias === undefined ? 1 : 2);
  return uses.toSorted((a, b) => rank(a) - rank(b));
}

const isRegionArgument = ({ name }: Attribute, around: readonly Block[]): boolean =>
  name === "region" && around.length === 1 && ["resource", "data"].includes(around[0]?.type ?? "");

function warnOfLeftovers(part: Part, text: string, pattern: RegExp): void {
  const fix = "Have the app pass it in as an argument, or give a variable no such default.";
  for (const attribute of stillHolding(part, pattern))
    part.warnings.push(part.problemAt(attribute, `${text} stays here, whatever the caller's is.`, fix));
  for (const file of [...part.files.values()].flatMap((content) =>
    "copyOf" in content ? content.copyOf : [],
  ))
    if (statSync(file).size <= MAX_SEARCHED_BYTES && readFileSync(file).includes(text))
      part.warnings.push({ at: { file }, message: `This file is copied as it is, with ${text} in it.`, fix });
}

function warnOfOtherAccounts(part: Part, own: readonly string[]): void {
  const named = new Set(own);
  const variable = `${hints().option("variable")} can make it a variable.`;
  for (const attribute of stillHolding(part, ACCOUNT_IN_ARN))
    for (const id of JSON.stringify(attribute.value.json).match(ACCOUNT_IN_ARN) ?? []) {
      if (named.has(id)) continue;
      named.add(id);
      const fix =
        own.length > 0
          ? variable
          : `If it is the app's own, pass ${hints().option("account")} ${id}. Otherwise ${variable}`;
      part.warnings.push(
        part.problemAt(attribute, `The account ${id} stays, and so does the region of its ARNs.`, fix),
      );
    }
}

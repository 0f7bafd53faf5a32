import { isDeepStrictEqual } from "node:util";
import type { Position, Problem } from "../../../support/errors";
import type { Setter } from "../../../toolkit/policy/model";
import { matches, overlap } from "../../../support/wildcard";
import { placePolicy, type Policy } from "../resolve/policy";
import { region } from "../schema/account";
import { ENFORCED_BY, policy } from "../schema/policy";
import { quote } from "../../../support/secrets/names";
import { find, keyPosition, nearest, type Path, toData, type Tree } from "../yaml/tree";
import type { Extension } from "./chain";
import { itemsOf, settingsOf, stageNames } from "../sections";

/** A stage's policy as one file of the chain has it. */
interface StagePolicy extends Policy {
  readonly tree: Tree;
}

/** `path` is below `policy`, and leads to the locked value. `at` is the offender, unless that is at the same path. */
interface Weakening {
  readonly path: Path;
  readonly what: string;
  readonly at?: Position;
}

type Check = (locked: StagePolicy, site: StagePolicy) => Weakening[];

/**
 * Holds each stage of `site` to what `layer` locks. `base` is that blueprint with all that it inherits.
 * Outcomes are compared and not edits, so it makes no difference which file or level loosens a value, or how.
 */
export function checkLocks(layer: Tree, base: Tree, site: Tree, drops: Extension["drop"]): Problem[] {
  return stageNames(site).flatMap((stage) => {
    const locks = itemsOf(find(settingsOf(layer, stage), ["policy", "locked"]));
    const [locked, actual] = locks.length > 0 ? [policyOf(base, stage), policyOf(site, stage)] : [];
    // An invalid policy is reported by the schema.
    if (!locked || !actual) return [];

    return locks.flatMap((lock) => {
      const name = typeof lock.value === "string" ? lock.value.trim() : "";
      return checksOf(name)
        .flatMap((check) => check(locked, actual))
        .map(({ path, what, at }): Problem => {
          const value = find(locked.tree, ["policy", ...path]);
          const source = value ? `, and sets this at ${fileAndLine(keyPosition(value))}` : "";
          return {
            message: `${what} The blueprint locks ${name} at ${fileAndLine(lock.at)}${source}.`,
            fix: "A locked policy can only be tightened. Undo this, or ask the blueprint's owners.",
            at: at ?? droppedAt(drops, stage, path) ?? nearest(actual.tree, ["policy", ...path]).at,
          };
        });
    });
  });
}

function policyOf(root: Tree, stage: string): StagePolicy | undefined {
  const tree = settingsOf(root, stage);
  const written = find(tree, ["policy"]);
  const { data } = policy.safeParse(written?.value ? toData(written) : {});
  return data && { ...placePolicy(data, tree), tree };
}

/** Returns the checks of one lock. Locking a key also locks its rule, and locking a rule locks its keys and code. */
function checksOf(name: string): Check[] {
  if (name === "set") return [keepsSetters];
  const enforced = Object.entries(ENFORCED_BY) as [keyof typeof ENFORCED_BY, string][];
  const [key, rule] = enforced.find(([each]) => each === name) ?? [];
  if (key) return [KEY_CHECKS[key], keepsRules((each) => each === rule)];

  const covers = (each: string): boolean => name === "rules" || each === name;
  const keys = enforced.filter(([, each]) => covers(each)).map(([each]) => KEY_CHECKS[each]);
  // Which rules a plugin has can be learnt only by running it.
  return [...keys, keepsRules(covers), ...(name === "rules" || keys.length === 0 ? [keepsCode] : [])];
}

const KEY_CHECKS: Record<keyof typeof ENFORCED_BY, Check> = {
  tags: (locked, site) =>
    Object.entries(locked.tags)
      .filter(([key, value]) => site.tags[key] !== value)
      .map(([key, value]) => ({
        path: ["tags", key],
        what: `The tag ${quote(key)} must stay ${quote(value)}.`,
      })),
  requiredTags: (locked, site) =>
    locked.requiredTags
      .filter((key) => !site.requiredTags.includes(key))
      .map((key) => ({ path: ["requiredTags"], what: `The tag ${quote(key)} must stay required.` })),
  permissionsBoundary: ({ permissionsBoundary: wanted }, site) =>
    wanted === undefined || wanted === site.permissionsBoundary
      ? []
      : [{ path: ["permissionsBoundary"], what: `The permissions boundary must stay ${quote(wanted)}.` }],
  regions: (locked, site) => [
    ...widening("regions", locked, site, (allowed, item) => allowed === item),
    ...regionNotAllowed(locked, site),
  ],
  // A star in the site's pattern is taken as a letter, which only a star of the blueprint's can match.
  instanceTypes: (locked, site) =>
    widening("instanceTypes", locked, site, (allowed, item) =>
      [item, item.replace(/^(cache|db)\./, "")].some((each) => matches(allowed, each)),
    ),
};

function widening(
  key: "regions" | "instanceTypes",
  { [key]: allowed }: StagePolicy,
  { [key]: actual }: StagePolicy,
  admits: (allowed: string, item: string) => boolean,
): Weakening[] {
  const extra = actual?.filter((item) => !allowed?.some((each) => admits(each, item)));
  if (!allowed || extra?.length === 0) return [];
  const more = extra ? `also ${extra.join(", ")}` : "any";
  return [{ path: [key], what: `${key} must stay within ${allowed.join(", ")}, and this allows ${more}.` }];
}

/** Checks the stage's region. The rule would do so at synth, but by then a blueprint update has been accepted. */
function regionNotAllowed({ regions, rules, waivers }: StagePolicy, site: StagePolicy): Weakening[] {
  const { value, at } = nearest(site.tree, ["region"]);
  const used = region.safeParse(value).data;
  const isExcused =
    waivers.some(({ rule }) => rule === ENFORCED_BY.regions) ||
    rules.some(({ rule, level }) => rule === ENFORCED_BY.regions && level !== "error");
  if (!regions || !used || regions.includes(used) || isExcused) return [];
  return [{ path: ["regions"], what: `The region ${used} is not among ${regions.join(", ")}.`, at }];
}

const STRICTNESS = { off: 0, warning: 1, error: 2 };

function keepsRules(covers: (rule: string) => boolean): Check {
  return (locked, site) => {
    const levelIn = ({ rules }: StagePolicy, name: string): keyof typeof STRICTNESS | undefined =>
      rules.find(({ rule }) => rule === name)?.level;
    const lowered = [...new Set([...locked.rules, ...site.rules].map(({ rule }) => rule))]
      .filter(covers)
      .flatMap((rule) => {
        // Where no level is written the rule has its own, which may be either of these.
        const [floor, level] = [levelIn(locked, rule) ?? "error", levelIn(site, rule) ?? "warning"];
        if (STRICTNESS[level] >= STRICTNESS[floor]) return [];
        return { path: ["rules", rule], what: `The rule ${quote(rule)} must not be lowered from ${floor}.` };
      });
    const waived = site.waivers
      .filter((waiver) => covers(waiver.rule) && !locked.waivers.some((each) => each.at === waiver.at))
      .map(({ rule, at }) => ({
        path: ["rules", rule],
        what: `The rule ${quote(rule)} must not be waived.`,
        at,
      }));
    return [...lowered, ...waived];
  };
}

const keepsCode: Check = (locked, site) => [
  ...(locked.plugins.every(({ path }) => site.plugins.some((each) => each.path === path))
    ? []
    : [{ path: ["plugins"], what: "The blueprint's plugins must stay." }]),
  ...(!locked.rego || locked.rego.path === site.rego?.path
    ? []
    : [{ path: ["rego"], what: "The blueprint's Rego must stay." }]),
];

const keepsSetters: Check = (locked, site) => {
  const added = site.set.filter((setter) => !locked.set.some((each) => each.at === setter.at));
  return locked.set.flatMap((setter, index) => {
    const path = ["set", index];
    const what = `${setter.path} of ${quote(setter.resource)} must stay as it is set.`;
    if (!site.set.some((each) => each.at === setter.at)) return [{ path, what }];
    return added.filter((each) => undoes(each, setter)).map(({ at }) => ({ path, what, at }));
  });
};

/** The stacks are not known yet, so whatever could reach the same attribute counts. */
function undoes(later: Setter, earlier: Setter): boolean {
  const [a = "", b = ""] = [later, earlier].map(({ path }) => `${path.replace(/\[.*?\]/g, "")}.`);
  return (
    (a.startsWith(b) || b.startsWith(a)) &&
    overlap(later.stack, earlier.stack) &&
    overlap(later.resource, earlier.resource) &&
    !(later.path === earlier.path && isDeepStrictEqual(later.value, earlier.value))
  );
}

function droppedAt(drops: Extension["drop"], stage: string, path: Path): Position | undefined {
  const key = ["policy", ...path].join(".");
  const lost = [`${key}.`, `stages.${stage}.${key}.`];
  return drops.find((drop) => lost.some((each) => each.startsWith(`${drop.path}.`)))?.at;
}

export function fileAndLine({ file, line }: Position): string {
  return line === undefined ? file : `${file}:${line}`;
}

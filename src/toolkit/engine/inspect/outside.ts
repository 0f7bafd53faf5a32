import { isBlank } from "../../plan/compare";
import { isSensitive, type Value } from "../../plan/model";
import { readChanges } from "../../terraform/changes";
import type { PlanJson } from "../../terraform/plan";
import { type ConfiguredModule, withoutKeys } from "../../terraform/references";
import { type AttributeDrift, differences, inside, type Side } from "./differences";
import { type Echo, ECHOES, GAUGES, type Member } from "./echoes";
import type { Instance } from "../states/read";

export interface ResourceDrift {
  readonly address: string;
  readonly type: string;
  readonly gone: boolean;
  readonly attributes: readonly AttributeDrift[];
}

export interface DriftContext {
  /** Every resource of the stage, since a rule may be in another stack than its group. */
  readonly instances: readonly Pick<Instance, "type" | "attributes">[];
  /** The stack's `resource` blocks. A plan doesn't show their dynamic blocks. */
  readonly resources?: Readonly<Record<string, Readonly<Record<string, object>>>>;
}

type Fields = Readonly<Record<string, unknown>>;

interface Owner {
  readonly address: string;
  readonly attributes: Fields;
  /** The attributes that its own block sets. */
  readonly configured: readonly string[];
}

/** Returns what was changed outside Terraform, from a refresh-only plan. */
export function outsideChanges(plan: PlanJson, { instances, resources }: DriftContext): ResourceDrift[] {
  const settings = new Map(settingsIn(plan.configuration?.root_module ?? {}));
  return readChanges(plan).drift.flatMap(
    ({ address, mode, type, action, ...shown }, index): ResourceDrift[] => {
      if (mode !== "managed") return [];
      if (action === "delete") return [{ address, type, gone: true, attributes: [] }];
      const raw = (plan.resource_drift?.[index]?.change ?? {}) as { before?: Fields; after?: Fields };
      const block = withoutKeys(address);
      const { dynamic = {} } = (resources?.[type]?.[block.slice(type.length + 1)] ?? {}) as {
        dynamic?: object;
      };
      const configured = [...(settings.get(block) ?? []), ...Object.keys(dynamic)];
      const owner = { address, attributes: raw.before ?? {}, configured };

      const found = Object.keys({ ...raw.before, ...raw.after })
        .filter((name) => !GAUGES[type]?.includes(name))
        .flatMap((name) => {
          const before = inside({ raw: raw.before, shown: shown.before }, name);
          const after = inside({ raw: raw.after, shown: shown.after }, name);
          const echo = ECHOES[type]?.[name];
          return echo
            ? beyondEcho(name, [before, after], owner, echo, instances)
            : differences(name, before, after);
        });
      const attributes = withoutCopiedTags(
        found,
        isSensitive(shown.before?.tags) || isSensitive(shown.after?.tags),
      );
      return attributes.length > 0 ? [{ address, type, gone: false, attributes }] : [];
    },
  );
}

function settingsIn(
  { resources = [], module_calls = {} }: ConfiguredModule,
  prefix = "",
): [string, string[]][] {
  return [
    ...resources.map(({ address, expressions = {} }): [string, string[]] => [
      prefix + address,
      Object.keys(expressions),
    ]),
    ...Object.entries(module_calls).flatMap(([name, { module = {} }]) =>
      settingsIn(module, `${prefix}module.${name}.`),
    ),
  ];
}

/** Returns the part of an attribute's change that no other resource explains. Those resources report their own drift. */
function beyondEcho(
  name: string,
  [before, after]: [Side, Side],
  { address, attributes, configured }: Owner,
  { from, members }: Echo,
  instances: DriftContext["instances"],
): AttributeDrift[] {
  const changes = differences(name, before, after);
  if (changes.length === 0) return [];
  const names = [attributes.id, attributes.arn].filter(Boolean);
  const sources = instances.filter(({ type, attributes: source }) => {
    const link = from[type];
    return link !== undefined && [source[link]].flat().some((each) => names.includes(each));
  });
  // What an apply removed lingers in the owner's state, so a loss counts only where the owner's own block may
  // have asked for it. In a module that may be a dynamic block, which can't be seen from here.
  const isInline = configured.includes(name);
  const mayBeDynamic = address.startsWith("module.") && sources.length === 0 && Array.isArray(before.raw);
  const countsLosses = isInline || mayBeDynamic;

  const isMasked = JSON.stringify([before.shown, after.shown]).includes('"$sensitive"');
  if (!members) {
    if (sources.length > 0 && !isInline) return [];
    return countsLosses ? changes : changes.filter((change) => !isBlank(change.after));
  }

  const explained = new Set(sources.flatMap((source) => members.of(source.attributes)));
  const rest = ({ raw }: Side): Member[] =>
    (Array.isArray(raw) ? (raw as unknown[]) : [])
      .flatMap((item) => members.split(item, attributes))
      .filter(({ key }) => !explained.has(key));
  const now = rest(after);
  const then = rest(before).filter(({ key }) => countsLosses || now.some((member) => member.key === key));
  const side = (kept: Member[]): Side => {
    const raw = kept.map(({ value }) => value);
    return { raw, shown: isMasked ? { $sensitive: true } : (raw as Value) };
  };
  return differences(name, side(then), side(now));
}

/** Drops the changes that `tags_all` repeats from `tags`. It adds the provider's defaults, and lacks their marks. */
function withoutCopiedTags(found: AttributeDrift[], areSensitive: boolean): AttributeDrift[] {
  const paths = new Set(found.map(({ path }) => path));
  const isCopy = (path: string): boolean => paths.has("tags") || paths.has(path.replace("tags_all", "tags"));
  const hidden = { before: { $sensitive: true }, after: { $sensitive: true } } as const;
  return found.flatMap((change) => {
    if (!/^tags_all\b/.test(change.path)) return [change];
    return isCopy(change.path) ? [] : [areSensitive ? { path: "tags_all", ...hidden } : change];
  });
}

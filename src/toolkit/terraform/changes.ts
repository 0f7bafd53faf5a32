import { childPath } from "../plan/compare";
import type { Action, Change, OutputChange, Value, Values } from "../plan/model";
import { mask, secretsIn } from "./mask";
import type { PlanJson, ChangeJson, ResourceChangeJson } from "./plan";
import { referencesByAddress, withoutKeys } from "./references";

export interface Changes {
  readonly resources: Change[];
  readonly outputs: OutputChange[];
  /** What changed behind Terraform's back. */
  readonly drift: Change[];
}

/** Returns the strings that a plan marks as sensitive. Not those of outputs: cdktf marks every id that crosses stacks. */
export function markedSecrets(plan: PlanJson): string[] {
  const { resource_changes = [], resource_drift = [], variables = {}, configuration } = plan;
  return [
    ...[...resource_changes, ...resource_drift].flatMap(({ change }) => secretsInChange(change)),
    ...Object.entries(variables).flatMap(([name, { value }]) =>
      secretsIn(value, configuration?.root_module?.variables?.[name]?.sensitive),
    ),
  ];
}

export function secretsInChange({ before, before_sensitive, after, after_sensitive }: ChangeJson): string[] {
  return [...secretsIn(before, before_sensitive), ...secretsIn(after, after_sensitive)];
}

/** Returns a plan's changes, safe to show: what it marks as sensitive is left out, and so are `otherSecrets`. */
export function readChanges(plan: PlanJson, otherSecrets: readonly string[] = []): Changes {
  const { resource_changes: changes = [], resource_drift: drift = [], output_changes: outputs = {} } = plan;
  const references = referencesByAddress(plan.configuration?.root_module ?? {});
  const secrets = [...new Set([...markedSecrets(plan), ...otherSecrets])];

  const toChange = ({
    address,
    deposed,
    previous_address,
    mode,
    type,
    action_reason,
    change,
  }: ResourceChangeJson): Change => ({
    address: deposed ? `${address} (deposed ${deposed})` : address,
    mode,
    type,
    action: actionOf(change),
    ...(sides(change, secrets) as { before: Values | null; after: Values | null }),
    forcedBy: (change.replace_paths ?? []).map((path) => path.reduce(childPath, "")),
    references: references.get(withoutKeys(address)) ?? [],
    ...(action_reason && { reason: action_reason }),
    ...(change.actions.join() === "create,delete" && { createBeforeDestroy: true }),
    ...(previous_address && { movedFrom: previous_address }),
    ...(change.importing && { importId: importIdOf(change.importing.id, secrets) }),
  });

  return {
    resources: changes.flatMap(withoutKeptReplacement).map(toChange),
    drift: drift.map(toChange),
    outputs: Object.entries(outputs).map(([name, change]) => {
      // An output that becomes sensitive, or stops being so, has its mark on one side only.
      const isSecret = change.before_sensitive === true || change.after_sensitive === true;
      const marked = isSecret ? { ...change, before_sensitive: true, after_sensitive: true } : change;
      return { name, action: actionOf(change), ...sides(marked, secrets) };
    }),
  };
}

/** Splits a replacement that keeps the old object (`lifecycle { destroy = false }`), so that it isn't seen as lost. */
function withoutKeptReplacement(resource: ResourceChangeJson): ResourceChangeJson[] {
  const { change, mode, type, address } = resource;
  if (change.actions.length === 1 || !change.actions.includes("forget")) return [resource];
  const { before, before_sensitive } = change;
  return [
    { mode, type, address: `${address} (old)`, change: { actions: ["forget"], before, before_sensitive } },
    { ...resource, change: { ...change, actions: ["create"], before: null } },
  ];
}

function sides(change: ChangeJson, secrets: readonly string[]): { before: Value; after: Value } {
  const previous =
    change.before === null || change.before === undefined ? undefined : { value: change.before };
  return {
    before: mask(change.before, change.before_sensitive, undefined, { secrets }),
    after: mask(change.after, change.after_sensitive, change.after_unknown, { secrets, previous }),
  };
}

function importIdOf(id = "(by identity)", secrets: readonly string[]): string {
  return secrets.some((secret) => id.includes(secret)) ? "(sensitive value)" : id;
}

function actionOf({ actions }: ChangeJson): Action {
  if (actions.length > 1) return "replace";
  return actions[0] === "no-op" ? "none" : (actions[0] as Action);
}

import { isDeepStrictEqual } from "node:util";
import { fits } from "../../plan/compare";
import type { Value, Values } from "../../plan/model";
import { isBlock } from "../../plan/values";
import { mask } from "../../terraform/mask";
import type { PlanJson, ChangeJson } from "../../terraform/plan";

const REPLACEMENTS = ["delete,create", "create,delete", "forget,create", "create,forget"];

/** Returns how a plan goes beyond the preview that was approved. It names attributes and never values, which may be secret. */
export function beyondApproval(approved: PlanJson, actual: PlanJson): string[] {
  const allowed = changesOf(approved);
  return [...changesOf(actual)].flatMap(([address, change]) => {
    const action = change.actions.join();
    const promise = allowed.get(address);
    const promised = promise?.actions.join() ?? "no-op";
    if (change.importing && change.importing.id !== promise?.importing?.id)
      return `${address} would be imported, which the preview didn't show`;
    if (action === "no-op" && !(promise && address.startsWith("output."))) return [];
    if (!promise) return `${address} would be ${describe(action)}, and wasn't in the preview`;

    const isMilder = action === "no-op" || (action === "update" && REPLACEMENTS.includes(promised));
    if (action !== promised && !isMilder)
      return `${address} would be ${describe(action)}, not ${describe(promised)}`;
    return differences(promise, change, isMilder).map((path) => `${address}${path} differs from the preview`);
  });
}

function changesOf({ resource_changes = [], output_changes = {} }: PlanJson): Map<string, ChangeJson> {
  return new Map([
    ...resource_changes
      .filter(({ mode }) => mode === "managed")
      .map(
        ({ address, deposed, change }) =>
          [deposed ? `${address} (deposed ${deposed})` : address, change] as const,
      ),
    ...Object.entries(output_changes).map(([name, change]) => [`output.${name}`, change] as const),
  ]);
}

function describe(action: string): string {
  if (action.includes(",")) return action.startsWith("create") ? "replaced by creating first" : "replaced";
  return { "no-op": "left alone", forget: "forgotten" }[action] ?? `${action}d`;
}

const afterOf = ({ after, after_unknown }: ChangeJson): Value => mask(after, undefined, after_unknown);

function differences(promise: ChangeJson, change: ChangeJson, isMilder: boolean): string[] {
  const [expected, found] = [afterOf(promise), afterOf(change)];
  if (!isBlock(expected) || !isBlock(found)) return fits(expected, found) ? [] : [""];

  const [was, is] = [promise, change].map(({ before }) => (before ?? {}) as Values);
  return [...new Set([...Object.keys(expected), ...Object.keys(found)])]
    .filter((key) => {
      const stays = isDeepStrictEqual(is?.[key], found[key]);
      // A replacement resets attributes that an update in place keeps.
      if (stays && isMilder && change.actions[0] === "update") return false;
      const wasToStay = promise.actions[0] === "update" && isDeepStrictEqual(was?.[key], expected[key]);
      return !fits(expected[key], found[key]) || (wasToStay && !stays);
    })
    .map((key) => `.${key}`);
}

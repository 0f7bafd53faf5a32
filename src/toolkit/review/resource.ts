import type { Action, Change, OutputChange } from "../plan/model";
import { diffAttributes } from "./diff/attributes";
import { markOf, MARKS } from "./marks";
import type { DiffLine, ResourceReview } from "./model";
import { SENSITIVE } from "./values";
import { series } from "../../support/wording";

const HEADLINES: Record<Action, string> = {
  create: "will be created",
  update: "will be updated in-place",
  replace: "must be replaced",
  delete: "will be destroyed",
  forget: "will no longer be managed, and is not destroyed",
  read: "will be read during apply",
  none: "stays as it is",
};

const REASONS = new Map([
  ["replace_because_tainted", "because it is tainted"],
  ["replace_by_request", "because that was requested"],
  ["replace_by_triggers", "because of replace_triggered_by"],
  ["delete_because_no_resource_config", "because it is no longer in the configuration"],
  ["delete_because_no_module", "because its module is no longer in the configuration"],
  ["delete_because_wrong_repetition", "because its key doesn't fit the use of count or for_each"],
  ["delete_because_count_index", "because its index is out of range for count"],
  ["delete_because_each_key", "because its key is no longer in for_each"],
  ["delete_because_enabled_false", "because it is no longer enabled"],
  ["delete_because_no_move_target", "because it was moved to an address that is not in the configuration"],
]);

export function reviewResource(change: Change): ResourceReview {
  const { address, type, action, before, after, forcedBy, movedFrom, importId } = change;
  const notes = [
    REASONS.get(change.reason ?? ""),
    movedFrom === undefined ? undefined : `moved from ${movedFrom}`,
    importId === undefined ? undefined : `imported from ${importId}`,
  ];
  return {
    address,
    type,
    action,
    sign: change.createBeforeDestroy ? "+/-" : MARKS[markOf(action)].sign,
    headline: action === "none" && importId !== undefined ? "will be imported" : HEADLINES[action],
    notes: notes.filter((note) => note !== undefined),
    lines: diffAttributes(before, action === "forget" ? before : after, forcedBy),
  };
}

/** Returns the words that follow a lost resource's address, such as "is replaced, forced by encrypted". */
export function describeLoss(
  loss: Pick<Change, "action" | "forcedBy" | "reason" | "createBeforeDestroy">,
): string {
  const cause =
    loss.forcedBy.length > 0 ? `forced by ${series(loss.forcedBy)}` : REASONS.get(loss.reason ?? "");
  const fate = loss.action === "delete" ? "is destroyed" : "is replaced";
  return `${fate}${loss.createBeforeDestroy ? " (new one first)" : ""}${cause ? `, ${cause}` : ""}`;
}

export function reviewOutputs(outputs: readonly OutputChange[]): DiffLine[] {
  return outputs
    .filter(({ action }) => action !== "none")
    .flatMap(({ name, action, before, after }): DiffLine[] => {
      const lines = diffAttributes(
        { [name]: action === "create" ? null : before },
        { [name]: action === "delete" ? null : after },
      );
      if (lines.some(({ sign }) => sign !== "")) return lines;
      // Both sides read the same: they are null, or only their sensitivity changes.
      const sign = action === "create" ? "+" : action === "delete" ? "-" : "~";
      return [{ sign, depth: 0, text: `${name} = ${(after ?? before) === null ? "null" : SENSITIVE}` }];
    });
}

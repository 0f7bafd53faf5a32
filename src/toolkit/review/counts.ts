import { type Action, type Change, isChange, type StackPlan } from "../plan/model";
import { MARKS } from "./marks";
import type { Counts } from "./model";
import { plural } from "../../support/wording";

export function countChanges(stacks: readonly StackPlan[]): Counts {
  const changes = stacks.flatMap(({ resources }) => resources).filter(isManagedChange);
  const doing = (wanted: Action): number => changes.filter(({ action }) => action === wanted).length;
  return {
    create: doing("create"),
    update: doing("update"),
    replace: doing("replace"),
    delete: doing("delete"),
    forget: doing("forget"),
    move: changes.filter(({ movedFrom }) => movedFrom !== undefined).length,
    import: changes.filter(({ importId }) => importId !== undefined).length,
    outputs: stacks.flatMap(({ outputs }) => outputs).filter(({ action }) => action !== "none").length,
  };
}

export const isManagedChange = (change: Change): boolean => change.mode === "managed" && isChange(change);

/** "2 to add, 1 to change", and nothing when nothing changes. */
export function describeCounts(counts: Counts): string {
  const verbs: [number, string][] = [
    [counts.create, MARKS.create.label],
    [counts.update, MARKS.update.label],
    [counts.replace, MARKS.replace.label],
    [counts.delete, MARKS.delete.label],
    [counts.forget, MARKS.forget.label],
    [counts.move, "move"],
    [counts.import, "import"],
  ];
  return [
    ...verbs.filter(([count]) => count > 0).map(([count, verb]) => `${count} to ${verb}`),
    ...(counts.outputs > 0 ? [plural(counts.outputs, "changed output")] : []),
  ].join(", ");
}

import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../support/lists";
import { isComplete, type Resource, type StagePlan } from "../plan/model";
import { partitionOf } from "../partition";
import { priceIdle } from "./idle";
import { cents, type Line, type Sum, sum, withoutPrice } from "./lines";
import { PRICE_LIST } from "./prices";
import { textAt } from "./read";

/** What a plan does to the monthly idle cost. A plan says nothing of stored bytes or of traffic. */
export interface CostChange {
  readonly prices: typeof PRICE_LIST;
  readonly before: Sum;
  readonly after: Sum;
  /** Of the items that are known. */
  readonly change: number;
  /** The largest first, then those whose change is unknown. */
  readonly items: readonly {
    readonly stack: string;
    readonly address: string;
    readonly change: number | null;
  }[];
}

function linesOf({ stacks }: StagePlan, side: "before" | "after", unused?: RegExp): Line[] {
  const resources = stacks.flatMap(({ name, resources: changes }) =>
    changes.flatMap((change): Resource[] => {
      const { address, type, references } = change;
      // What Terraform forgets is still billed.
      const values = change.action === "forget" ? change.before : change[side];
      return values && change.mode === "managed" ? [{ stack: name, address, type, values, references }] : [];
    }),
  );
  const isPriced = resources.every(
    ({ values }) => partitionOf({ region: textAt(values, "region") }).isPriced,
  );
  const lines = priceIdle(resources.filter(({ address }) => !unused?.test(address)));
  return isPriced ? lines : lines.map(withoutPrice);
}

const keyOf = ({ stack = "", address }: Pick<Line, "stack" | "address">): string => `${stack} ${address}`;

/** Returns nothing when the bill stays as it is. Resources whose address matches `unused` cost nothing. */
export function costChange(plan: StagePlan, unused?: RegExp): CostChange | undefined {
  const [before, after] = [linesOf(plan, "before", unused), linesOf(plan, "after", unused)];
  const edited = new Set(
    plan.stacks.flatMap(({ name, resources }) =>
      resources
        .filter(({ action }) => action === "update" || action === "replace")
        .map(({ address }) => keyOf({ stack: name, address })),
    ),
  );
  const sides = [groupBy(before, keyOf), groupBy(after, keyOf)];
  const items = [...new Map([...before, ...after].map((row) => [keyOf(row), row]))]
    .flatMap(([key, { stack = "", address, item }]) => {
      const [old = [], next = []] = sides.map((side) => side.get(key));
      const [was, will] = [sum(old), sum(next)];
      const isSame = isDeepStrictEqual(old, next);
      // An edit to what has no price may change the bill in ways that its lines don't show.
      const change = was.atLeast || will.atLeast ? null : cents(will.amount - was.amount);
      return change === 0 || (isSame && !edited.has(key))
        ? []
        : [{ stack, address: address ?? item, change }];
    })
    .sort((a, b) => Math.abs(b.change ?? 0) - Math.abs(a.change ?? 0));
  if (items.length === 0) return undefined;

  const total = (lines: readonly Line[]): Sum => ({
    ...sum(lines),
    ...(!isComplete(plan) && { atLeast: true }),
  });
  return {
    prices: PRICE_LIST,
    before: total(before),
    after: total(after),
    change: cents(items.reduce((all, { change }) => all + (change ?? 0), 0)),
    items,
  };
}

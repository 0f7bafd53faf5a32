import type { CostChange } from "../pricing/change";
import { describeSum, dollars } from "../pricing/lines";
import { plural } from "../../support/wording";
import type { Entry } from "./model";

const MAX_ITEMS = 5;

const signed = (amount: number): string => `${amount > 0 ? "+" : ""}${dollars(amount)}`;

/** The change in one line, then the resources that move it most, then some of those that can't be priced. */
export function costEntries(cost: CostChange | undefined): Entry[] {
  if (!cost) return [];
  const { before, after, change, items, prices } = cost;
  const known = items.filter((item) => item.change !== null);
  const unknown = items.filter((item) => item.change === null);
  const rest = unknown.length > 0 ? `, plus an unknown amount for ${plural(unknown.length, "resource")}` : "";
  const headline =
    known.length === 0
      ? `changes by an unknown amount for ${plural(unknown.length, "resource")}`
      : `${signed(change)} a month${rest}: from ${describeSum(before)} to ${describeSum(after)} at ${prices.region} prices`;
  return [
    { text: headline },
    ...[...known.slice(0, MAX_ITEMS), ...unknown.slice(0, MAX_ITEMS)].map((item) => ({
      stack: item.stack,
      address: item.address,
      text: item.change === null ? "unknown" : signed(item.change),
    })),
  ];
}

export const COST_TITLE = "Cost, apart from storage and traffic";

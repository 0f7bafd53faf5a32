import type { StagePlan, Value } from "../plan/model";
import { cents, describeSum, dollars, type Sum } from "../pricing/lines";
import { GIB, PRICE_LIST } from "../pricing/prices";
import { mirrorsOutput, onlyIn } from "./mirror";
import type { NewStorage } from "./model";
import { field } from "./values";

export const STORAGE_TITLE = "Storage of new mirrors";

/** Returns what keeping each mirror that a plan adds will cost. */
export function newStorage(plan: StagePlan): NewStorage[] {
  const { before, after } = mirrorsOutput(plan) ?? {};
  const numberIn = (from: Value, key: string): number | null => {
    const value = field(from, key);
    return typeof value === "number" ? value : null;
  };
  return onlyIn(after, before).flatMap((mirror) => {
    const storage = field(field(after, mirror), "storage");
    if (storage === undefined) return [];
    const [bytes, price] = [numberIn(storage, "bytes"), numberIn(storage, "price")];
    const gib = bytes === null ? null : bytes / GIB;
    const times = (each: number | null): number | null =>
      gib === null || each === null ? null : cents(gib * each);
    return { mirror, gib, price, atFirst: times(price), later: times(numberIn(storage, "laterPrice")) };
  });
}

const total = (amounts: readonly (number | null)[]): Sum => ({
  amount: cents(amounts.reduce<number>((sum, amount) => sum + (amount ?? 0), 0)),
  atLeast: amounts.includes(null),
});

/** Prices such as S3's have a third digit. */
const perGib = (price: number): string => `${price === cents(price) ? dollars(price) : `$${price}`} a GiB`;

/** Returns a sentence for the verdict, or nothing when no mirror is added. */
export function storageSentence(storage: readonly NewStorage[]): string | undefined {
  if (storage.length === 0) return undefined;
  const opening = `Storing the new ${storage.length > 1 ? "mirrors" : "mirror"} costs`;
  const atFirst = total(storage.map((each) => each.atFirst));
  const later = total(storage.map((each) => each.later ?? each.atFirst));
  if (atFirst.amount === 0 && atFirst.atLeast) {
    const price = Math.max(...storage.map((each) => each.price ?? 0));
    return price > 0
      ? `${opening} up to ${perGib(price)} each month, and the size is unknown.`
      : `${opening} an unknown amount.`;
  }
  const fall =
    later.amount < atFirst.amount
      ? ` at first, and ${later.atLeast ? "" : "about "}${describeSum(later)} later`
      : "";
  return `${opening} ${describeSum(atFirst)} a month${fall}.`;
}

/** Returns a line for each mirror. */
export function storageEntries(storage: readonly NewStorage[] = []): { text: string }[] {
  return storage.map((each) => ({ text: `${each.mirror}: ${describeStorage(each)}` }));
}

function describeStorage({ gib, price, atFirst, later }: NewStorage): string {
  const size =
    gib === null ? "an unknown size" : `${Number(gib.toFixed(gib < 10 ? 2 : 0)).toLocaleString("en-US")} GiB`;
  if (price === null) return `${size}, billed each month at a price that is unknown for this region`;
  const rate = `${perGib(price)} in ${PRICE_LIST.region}`;
  if (atFirst === null) return `${size}, each month at ${rate}. Give the mirror a size to see the sum`;
  const fall =
    later !== null && later < atFirst
      ? `, and about ${dollars(later)} once unread files have moved to Infrequent Access`
      : "";
  return `${dollars(atFirst)} a month for ${size} at ${rate}${fall}`;
}

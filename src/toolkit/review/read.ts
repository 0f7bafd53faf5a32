import { child, isEmpty } from "../plan/compare";
import type { Value } from "../plan/model";
import { isBlock, isList } from "../plan/values";
import { words } from "./values";

/** Returns a field of an object that shows its fields. */
export function field(value: Value | undefined, key: string): Value | undefined {
  return isBlock(value) ? (child(value, key) as Value | undefined) : undefined;
}

/** One value or several, as a list. */
export function items(value: Value | undefined): readonly Value[] {
  if (isEmpty(value)) return [];
  return isList(value) ? value : [value ?? null];
}

export const strings = (value: Value | undefined): string[] => items(value).map(words);

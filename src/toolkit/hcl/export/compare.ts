import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../../support/objects";
import type { Facts } from "./facts";

const MAX_SHOWN = 160;

/** One place where the plans differ, with each side's value as text to show. */
export interface Difference {
  readonly where: string;
  readonly json: string;
  readonly hcl: string;
}

/** Returns the fields of an object, or the elements of a list by index. */
const partsOf = (value: unknown): Map<string, unknown> =>
  new Map(isObject(value) || Array.isArray(value) ? Object.entries(value) : []);

const hasMark = (marks: unknown): boolean => marks === true || [...partsOf(marks).values()].some(hasMark);

function show(value: unknown, other: unknown, isSensitive: boolean): string {
  if (value === undefined) return "(absent)";
  if (isSensitive) return "(sensitive)";
  const text = JSON.stringify(value);
  if (text.length <= MAX_SHOWN) return text;
  // Of a long value, the part where the two first differ.
  const otherText = other === undefined ? "" : JSON.stringify(other);
  let same = 0;
  while (same < text.length && text[same] === otherText[same]) same++;
  const start = Math.max(0, same - MAX_SHOWN / 4);
  return `${start > 0 ? "..." : ""}${text.slice(start, start + MAX_SHOWN)}${start + MAX_SHOWN < text.length ? "..." : ""}`;
}

/** Returns where two values differ. What either plan marks as sensitive is masked in both. */
function differences(
  subject: string,
  path: string,
  json: unknown,
  hcl: unknown,
  marks: unknown[],
): Difference[] {
  if (isDeepStrictEqual(json, hcl)) return [];
  const areAlike = (isObject(json) && isObject(hcl)) || (Array.isArray(json) && Array.isArray(hcl));
  if (areAlike && !marks.includes(true)) {
    const [left, right, inner] = [partsOf(json), partsOf(hcl), marks.map(partsOf)];
    return [...new Set([...left.keys(), ...right.keys()])].flatMap((key) =>
      differences(
        subject,
        Array.isArray(json) ? `${path}[${key}]` : path ? `${path}.${key}` : key,
        left.get(key),
        right.get(key),
        inner.map((mark) => mark.get(key)),
      ),
    );
  }
  const isSensitive = marks.some(hasMark);
  const where = path ? `${subject}: ${path}` : subject;
  return [{ where, json: show(json, hcl, isSensitive), hcl: show(hcl, json, isSensitive) }];
}

export function compare(json: Facts, hcl: Facts): Difference[] {
  return [...new Set([...json.keys(), ...hcl.keys()])].flatMap((subject) => {
    const [left, right] = [json.get(subject), hcl.get(subject)];
    if (left && right)
      return differences(subject, "", left.value, right.value, [left.sensitive, right.sensitive]);
    if ((left ?? right)?.optional) return [];
    return [{ where: subject, json: left ? "(present)" : "(absent)", hcl: right ? "(present)" : "(absent)" }];
  });
}

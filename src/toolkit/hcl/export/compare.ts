import { isDeepStrictEqual } from "node:util";
import { type Facts, isFields } from "./facts";

const MAX_SHOWN = 160;

/** One place where the plans differ, with each side's value as text to show. */
export interface Difference {
  readonly where: string;
  readonly json: string;
  readonly hcl: string;
}

const hasMark = (marks: unknown): boolean =>
  marks === true || (isFields(marks) && Object.values(marks).some(hasMark));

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

/** What either plan marks as sensitive is masked in both. */
function differences(
  subject: string,
  path: string,
  json: unknown,
  hcl: unknown,
  marks: unknown[],
): Difference[] {
  if (isDeepStrictEqual(json, hcl)) return [];
  if (
    isFields(json) &&
    isFields(hcl) &&
    Array.isArray(json) === Array.isArray(hcl) &&
    !marks.includes(true)
  ) {
    const field = (value: unknown, key: string): unknown =>
      isFields(value) && Object.hasOwn(value, key) ? value[key] : undefined;
    return [...new Set([...Object.keys(json), ...Object.keys(hcl)])].flatMap((key) =>
      differences(
        subject,
        Array.isArray(json) ? `${path}[${key}]` : path ? `${path}.${key}` : key,
        field(json, key),
        field(hcl, key),
        marks.map((mark) => field(mark, key)),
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

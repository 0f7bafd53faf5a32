import { isObject } from "../../../support/objects";
import { mirror } from "../../site/schema/mirror";
import type { MirrorDraft, Entry } from "./draft";
import { label } from "./label";

/** Without these there is no job. */
const ESSENTIAL = ["upstream", "command", "image"];
/** Without one of its words, a list of arguments could pair a flag with the wrong value. */
const ARGUMENTS = ["options", "override"];

/** Returns the entry without what the site file would refuse, or undefined if that includes an essential key. */
export function dropRefused(draft: MirrorDraft, given: Entry): Entry | undefined {
  const entry = withoutEmpty(given);
  // The site file reads every scalar as text.
  const asRead: unknown = JSON.parse(JSON.stringify(entry), (_, value: unknown) =>
    typeof value === "number" || typeof value === "boolean" ? String(value) : value,
  );
  const [issue] = mirror.safeParse(asRead).error?.issues ?? [];
  if (!issue) return entry;
  const names = issue.path.filter((step) => typeof step === "string");
  const [key = ""] = names;
  const path = ARGUMENTS.includes(names.at(-1) ?? "") ? names : issue.path;
  const item = path.at(-1);
  // The issue's own message quotes the value.
  const refusal = `the site file refuses ${typeof item === "number" ? "an item of " : ""}its ${label(names.join("."))}`;
  const fix = issue.code === "custom" ? (issue.params?.fix as string | undefined) : undefined;
  if (ESSENTIAL.includes(key) || !remove(entry, path)) {
    draft.warn(key, `${refusal}, so the whole mirror is left out.`, fix);
    return undefined;
  }
  draft.warn(key, `${refusal}, so that is left out.`, fix);
  return dropRefused(draft, entry);
}

function withoutEmpty(entry: Entry): Entry {
  return Object.fromEntries(
    Object.entries(entry)
      .map(([key, value]) => [key, isObject(value) ? withoutEmpty(value) : value] as const)
      .filter(
        ([, value]) =>
          value !== undefined && (typeof value !== "object" || Object.keys(value ?? {}).length > 0),
      ),
  );
}

function remove(holder: unknown, [step = "", ...rest]: readonly PropertyKey[]): boolean {
  if (Array.isArray(holder)) return typeof step === "number" && holder.splice(step, 1).length > 0;
  if (!isObject(holder) || !Object.hasOwn(holder, step)) return false;
  return rest.length > 0 ? remove(holder[String(step)], rest) : Reflect.deleteProperty(holder, step);
}

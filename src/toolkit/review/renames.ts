import { fits, isBlank, isSame } from "../plan/compare";
import { type Change, isSensitive, isUnknown, type StackPlan, type Value } from "../plan/model";
import { isBlock, isHidden, isList, leaves } from "../plan/values";
import { withoutKeys } from "../terraform/references";
import type { LikelyRename } from "./model";

/** Whether the deleted object has all that the new one is given. The provider may have filled in what that leaves out. */
function holds(old: Value | undefined, wanted: Value | undefined): boolean {
  if (isUnknown(wanted)) return true;
  // Secrets are masked by now, so they can neither be compared nor shown.
  if (isSensitive(old) || isSensitive(wanted)) return isSensitive(old) && isSensitive(wanted);
  if (isSame(old, wanted) || (isBlank(old) && isBlank(wanted))) return true;
  if (isBlock(old) && isBlock(wanted))
    return Object.keys({ ...old, ...wanted }).every((key) => holds(old[key], wanted[key]));
  if (!isList(old) || !isList(wanted)) return false;
  // A set's order depends on the values that are unknown.
  return (
    fits(wanted, old) ||
    (old.length === wanted.length &&
      wanted.every((item) => old.some((each) => holds(each, item))) &&
      old.every((each) => wanted.some((item) => holds(each, item))))
  );
}

/** Whether a new resource is given some text of its own. Two that have only defaults are alike by chance. */
const isDistinctive = ({ after }: Change): boolean =>
  leaves(after).some(
    ([path, value]) =>
      !/^(region|tags_all)\b/.test(path) && !isHidden(value) && typeof value !== "boolean" && !isBlank(value),
  );

/** Of an object that keeps its name, a word that only the old one has is taken for the service's default, such as STANDARD. */
function withoutDefaults(old: Value | undefined, wanted: Value | undefined): Value | undefined {
  if (!isBlock(old) || !isBlock(wanted)) return old;
  const keepsName = Object.entries(wanted).some(
    ([key, value]) =>
      /(^|_)(name|bucket|identifier)$/.test(key) &&
      typeof value === "string" &&
      value !== "" &&
      old[key] === value,
  );
  const isDefault = (key: string): boolean =>
    keepsName && typeof old[key] === "string" && isBlank(wanted[key]);
  return Object.fromEntries(Object.entries(old).filter(([key]) => !isDefault(key)));
}

const areTwins = (old: Change, made: Change): boolean =>
  old.type === made.type && holds(withoutDefaults(old.before, made.after), made.after);

/** Returns the module call that an address is in, with its key, or nothing for a resource of the stack itself. */
const callOf = (address: string): string | undefined =>
  /^module\.[^.[]+(\[(\d+|"([^"\\]|\\.)*")\])?/.exec(address)?.[0];

function suggestion(stack: string, from: string, to: string): LikelyRename {
  const [quotedFrom, quotedTo] = [JSON.stringify(from), JSON.stringify(to)];
  // Only a resource's construct has the method, and it moves to the whole resource.
  const hasConstruct = !callOf(to) && withoutKeys(to) === to;
  return {
    stack,
    from,
    to,
    cdktf: hasConstruct
      ? `resource.moveFromId(${quotedFrom});`
      : `stack.addOverride("moved", [{ from: ${quotedFrom}, to: ${quotedTo} }]); // all in one call: a second replaces it`,
    hcl: ["moved {", `  from = ${from}`, `  to   = ${to}`, "}"],
  };
}

/** Returns the one move of a resource or a module call that covers a pair, if all its instances went the same way. */
function widest(from: string, to: string, stack: StackPlan): [string, string] {
  const addresses = stack.resources.filter(({ mode }) => mode === "managed");
  const within = (whole: string): Change[] =>
    addresses.filter(
      ({ address }) => address.startsWith(whole) && /^([.[]|$)/.test(address.slice(whole.length)),
    );
  const wholes = (address: string): string[] => [
    /^module\.[^.[]+/.exec(address)?.[0] ?? "",
    callOf(address) ?? "",
    address.replace(/\[(\d+|"([^"\\]|\\.)*")\]$/, ""),
  ];
  for (const [index, source] of wholes(from).entries()) {
    const target = wholes(to)[index];
    if (!source || !target || from.slice(source.length) !== to.slice(target.length)) continue;
    const rests = (whole: string): string[] =>
      within(whole)
        .map(({ address }) => address.slice(whole.length))
        .sort();
    const isWhole =
      within(source).every(({ action }) => action === "delete") &&
      within(target).every(({ action }) => action === "create") &&
      isSame(rests(source), rests(target));
    if (isWhole) return [source, target];
  }
  return [from, to];
}

/** Returns the deletions that have exactly one twin among the creations, which has no other twin itself. */
export function renamesIn(stack: StackPlan): LikelyRename[] {
  const doing = (action: Change["action"]): Change[] =>
    stack.resources.filter((change) => change.mode === "managed" && change.action === action);
  // A deposed object is what a replacement left, and can't be moved.
  const deleted = doing("delete").filter(({ address }) => !/ \(deposed \w+\)$/.test(address));
  const created = doing("create");
  const pairs = deleted.flatMap((old) =>
    created.filter((made) => areTwins(old, made)).map((made) => ({ old, made })),
  );
  const count = new Map<Change, number>();
  for (const change of pairs.flatMap(({ old, made }) => [old, made]))
    count.set(change, (count.get(change) ?? 0) + 1);

  const moves = pairs
    .filter(({ old, made }) => count.get(old) === 1 && count.get(made) === 1 && isDistinctive(made))
    .map(({ old, made }) => widest(old.address, made.address, stack));
  return [...new Map(moves)].map(([from, to]) => suggestion(stack.name, from, to));
}

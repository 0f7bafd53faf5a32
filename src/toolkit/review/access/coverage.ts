import { matchesAllOf } from "../../../support/wildcard";
import { SENSITIVE, UNKNOWN } from "../values";
import type { Condition, Scope, Statement } from "./statements";

const DIMENSIONS = ["actions", "resources", "principals"] as const;
type Dimension = (typeof DIMENSIONS)[number];

function eachDimension<T>(make: (dimension: Dimension) => T): Record<Dimension, T> {
  return { actions: make("actions"), resources: make("resources"), principals: make("principals") };
}

/** One pattern of a scope, with a bit for each statement that covers it. */
interface Part {
  readonly scope: Scope;
  readonly coveredBy: bigint;
}

/** What a statement says beyond all the others together, if anything. In doubt, a thing counts as not covered. */
export function beyond(statement: Statement, others: readonly Statement[]): Statement | undefined {
  const rivals = others.filter(
    ({ denies, conditions }) =>
      denies === statement.denies && conditions.every((each) => isImplied(each, statement.conditions)),
  );
  const partsOf = (dimension: Dimension): Part[] =>
    split(statement[dimension]).map((scope) => ({
      scope,
      coveredBy: rivals.reduce(
        (bits, rival) => (bits << 1n) | BigInt(covers(rival[dimension], scope, dimension)),
        0n,
      ),
    }));
  const parts = eachDimension(partsOf);

  // An action, a resource and a principal are covered only when one statement covers all three.
  const uncovered = (dimension: Dimension): Part[] => {
    const [first = [], second = []] = DIMENSIONS.filter((other) => other !== dimension).map((other) => [
      ...new Set(parts[other].map(({ coveredBy }) => coveredBy)),
    ]);
    const pairs = [...new Set(first.flatMap((a) => second.map((b) => a & b)))];
    return parts[dimension].filter(({ coveredBy }) => pairs.some((pair) => (pair & coveredBy) === 0n));
  };
  if (uncovered("actions").length === 0) return undefined;
  const rest = (dimension: Dimension): Scope => ({
    except: statement[dimension].except,
    patterns: uncovered(dimension).flatMap(({ scope }) => scope.patterns),
  });
  return { ...statement, ...eachDimension(rest) };
}

function split(scope: Scope): Scope[] {
  return scope.except || scope.patterns.length === 0
    ? [scope]
    : scope.patterns.map((pattern) => ({ except: false, patterns: [pattern] }));
}

function covers(outer: Scope, inner: Scope, dimension: Dimension): boolean {
  const fold = (text: string): string => (dimension === "actions" ? text.toLowerCase() : text);
  const [wide, narrow] = [outer.patterns.map(fold), inner.patterns.map(fold)];
  if (!outer.except && wide.includes("*")) return true;
  if (narrow.length === 0) return wide.length === 0;
  if ([...wide, ...narrow].some((pattern) => outer.except && isOpaque(pattern)) || narrow.some(isOpaque))
    return false;
  if (inner.except) return outer.except && wide.every((left) => matchesAllOf(narrow, left));
  if (outer.except) return narrow.every((pattern) => wide.every((left) => areApart(pattern, left)));
  return narrow.every((text) => matchesAllOf(wide, text));
}

const isOpaque = (text: string): boolean => text === UNKNOWN || text === SENSITIVE;

function areApart(a: string, b: string): boolean {
  const [left = "", right = ""] = [a, b].map((pattern) => pattern.split(/[*?]/, 1)[0]);
  return !left.startsWith(right) && !right.startsWith(left);
}

/** Whether a condition holds whenever the given ones do. */
export function isImplied(condition: Condition, given: readonly Condition[]): boolean {
  return given.some(({ operator, key, values }) => {
    if (operator !== condition.operator || key.toLowerCase() !== condition.key.toLowerCase()) return false;
    // More values loosen a test, but tighten a negated one.
    const [fewer, more] = operator.includes("Not") ? [condition.values, values] : [values, condition.values];
    return fewer.every((value) => !isOpaque(value) && more.includes(value));
  });
}

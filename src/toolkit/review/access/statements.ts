import type { Value } from "../../plan/model";
import { isEmpty } from "../../plan/compare";
import { isBlock, isHidden } from "../../plan/values";
import { field, items, strings } from "../read";
import { words } from "../values";

/** The actions, resources or principals of a statement. `except` stands for NotAction and its like. */
export interface Scope {
  readonly except: boolean;
  readonly patterns: readonly string[];
}

export interface Condition {
  readonly operator: string;
  readonly key: string;
  readonly values: readonly string[];
}

export interface Statement {
  readonly denies: boolean;
  readonly actions: Scope;
  readonly resources: Scope;
  readonly principals: Scope;
  readonly conditions: readonly Condition[];
}

/** Returns the statements of an IAM policy document, and none for other text. */
export function parsePolicy(text: string): Statement[] {
  try {
    return items(field(JSON.parse(text) as Value, "Statement")).map(fromJson);
  } catch {
    return [];
  }
}

const entries = (value: Value | undefined): [string, Value][] =>
  isBlock(value) ? Object.entries(value) : [];

function scope(
  value: Value,
  key: string,
  notKey: string,
  read: (value: Value | undefined) => string[] = strings,
): Scope {
  const except = !isEmpty(field(value, notKey));
  return { except, patterns: read(field(value, except ? notKey : key)) };
}

/** AWS rewrites an account's id as the ARN of its root. */
const principal = (name: string): string => name.replace(/^arn:[\w-]+:iam::(\d{12}):root$/, "$1");

function fromJson(statement: Value): Statement {
  const principals = (value: Value | undefined): string[] =>
    (isBlock(value) ? Object.values(value).flatMap(strings) : strings(value)).map(principal);
  return {
    denies: field(statement, "Effect") === "Deny",
    actions: scope(statement, "Action", "NotAction"),
    resources: scope(statement, "Resource", "NotResource"),
    principals: scope(statement, "Principal", "NotPrincipal", principals),
    conditions: entries(field(statement, "Condition")).flatMap(([operator, tests]) =>
      entries(tests).map(([key, values]) => ({ operator, key, values: strings(values) })),
    ),
  };
}

/** A `statement` block of an aws_iam_policy_document, parts of which may be unknown. */
export function fromBlock(block: Value): Statement {
  const principals = (value: Value | undefined): string[] =>
    items(value)
      .flatMap((each) => strings(isHidden(each) ? each : field(each, "identifiers")))
      .map(principal);
  return {
    denies: field(block, "effect") === "Deny",
    actions: scope(block, "actions", "not_actions"),
    resources: scope(block, "resources", "not_resources"),
    principals: scope(block, "principals", "not_principals", principals),
    conditions: items(field(block, "condition")).map((each) => ({
      operator: words(field(each, "test")),
      key: words(field(each, "variable")),
      values: strings(field(each, "values")),
    })),
  };
}

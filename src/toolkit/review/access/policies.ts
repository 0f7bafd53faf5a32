import { isDeepStrictEqual } from "node:util";
import { type Change, isSensitive, type Value } from "../../plan/model";
import { withoutKeys } from "../../terraform/references";
import { isEmpty } from "../../plan/compare";
import { isBlock, isHidden, isList } from "../../plan/values";
import { field, items } from "../read";
import { series } from "../../../support/wording";
import { beyond, isImplied } from "./coverage";
import { type Condition, fromBlock, parsePolicy, type Scope, type Statement } from "./statements";
import type { Widening } from "../model";

/** IAM takes 10 kB and S3 20 kB, not counting spaces. */
const MAX_CHARACTERS = 65_536;
const MAX_NAMES = 8;
/** A policy that moves to another of these is new to it. */
const HOLDERS = ["role", "user", "group", "bucket", "arn", "queue_url", "file_system_id"];
/** The condition keys that say who is asking. Others, such as aws:SecureTransport, keep nobody out. */
const NAMES_THE_CALLER =
  /source(arn|account|owner|vpc|ip|org)|principal|calleraccount|userid|accesspoint|mounttarget/i;

/** How the policy documents in a resource's attributes come to allow more. */
export function widerPolicies(change: Change, neighbours: readonly Change[]): Widening[] {
  // An endpoint's policy only filters: a new endpoint with the default one grants nothing.
  if (change.type === "aws_vpc_endpoint" && change.action === "create") return [];
  const { before, after } = change;
  const hasMoved = HOLDERS.some((key) => typeof after?.[key] === "string" && after[key] !== before?.[key]);
  const keys = [...new Set([...Object.keys(before ?? {}), ...Object.keys(after ?? {})])];

  return keys.flatMap((key) => {
    const [old, next] = [hasMoved ? undefined : field(before, key), field(after, key)];
    if (isDeepStrictEqual(old, next)) return [];
    const [oldTexts, nextTexts] = [documentsIn(old), documentsIn(next)];
    if ([oldTexts, nextTexts].some((texts) => texts.join("").length > MAX_CHARACTERS))
      return [{ text: `has a ${key} too large to compare` }];
    const parse = (texts: string[]): Statement[] => texts.flatMap(parsePolicy);
    if (!isHidden(next)) return compare(parse(oldTexts), parse(nextTexts));

    if (!isConfiguredPolicy(change.type, key) && (oldTexts.length === 0 || change.action !== "update"))
      return [];
    const pending = isSensitive(next) ? undefined : pendingStatements(change, neighbours);
    if (pending) return compare(parse(oldTexts), pending);
    const why = isSensitive(next) ? "is sensitive" : "is known only after apply";
    return [{ text: `may allow more: its ${key} ${why}` }];
  });
}

/** Whether an unknown attribute is surely a policy. Buckets, queues and keys report one even when none is configured. */
const isConfiguredPolicy = (type: string, key: string): boolean =>
  key === "assume_role_policy" || (/^policy(_document)?$/.test(key) && type.endsWith("_policy"));

function documentsIn(value: Value | undefined): string[] {
  if (typeof value === "string") return value.includes('"Statement"') ? [value] : [];
  return isList(value) || isBlock(value) ? Object.values(value).flatMap(documentsIn) : [];
}

/** Returns the statements of documents that are read only during apply, or nothing if they don't all show. */
function pendingStatements({ references }: Change, neighbours: readonly Change[]): Statement[] | undefined {
  const documents = neighbours.filter(
    ({ type, address }) => type === "aws_iam_policy_document" && references.includes(withoutKeys(address)),
  );
  const blocks = documents.flatMap(({ after }) => items(after?.statement));
  const merges = documents.some(
    ({ after }) => !isEmpty(after?.source_policy_documents) || !isEmpty(after?.override_policy_documents),
  );
  return blocks.length === 0 || merges || blocks.some(isHidden) ? undefined : blocks.map(fromBlock);
}

function compare(before: readonly Statement[], after: readonly Statement[]): Widening[] {
  const gained = after
    .filter(({ denies }) => !denies)
    .flatMap((statement) => beyond(statement, before) ?? []);
  const lifted = before.filter(({ denies }) => denies).flatMap((statement) => beyond(statement, after) ?? []);
  return [
    ...gained.map((statement) => ({
      text: `allows ${describe(statement)}${droppedConditions(statement, before)}`,
      public: isPublic(statement),
    })),
    ...lifted.map((statement) => ({ text: `no longer denies ${describe(statement)}` })),
  ];
}

function droppedConditions(statement: Statement, before: readonly Statement[]): string {
  const same = before.find((old) => !beyond(statement, [{ ...old, conditions: [] }]));
  const dropped = same?.conditions.filter((each) => !isImplied(each, statement.conditions)) ?? [];
  return dropped.length > 0 ? `, no longer only if ${describeConditions(dropped)}` : "";
}

function isPublic({ principals, conditions }: Statement): boolean {
  const restricts = ({ operator, key, values }: Condition): boolean =>
    NAMES_THE_CALLER.test(key) &&
    !/Not|IfExists|Null/.test(operator) &&
    !values.some((value) => value === "*" || value.endsWith("/0"));
  return (principals.except || principals.patterns.includes("*")) && !conditions.some(restricts);
}

function describe({ actions, resources, principals, conditions }: Statement): string {
  const list = ({ except, patterns }: Scope, all: string): string =>
    except
      ? `${all} but ${series(patterns.toSorted(), MAX_NAMES)}`
      : patterns.includes("*")
        ? all
        : series(patterns.toSorted(), MAX_NAMES);
  return [
    list(actions, "every action"),
    resources.patterns.length > 0 && `on ${list(resources, "every resource")}`,
    principals.patterns.length > 0 && `to ${list(principals, "anyone")}`,
    conditions.length > 0 && `if ${describeConditions(conditions)}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function describeConditions(conditions: readonly Condition[]): string {
  return series(conditions.map(({ key, operator, values }) => `${key} ${operator} ${values.join(" or ")}`));
}

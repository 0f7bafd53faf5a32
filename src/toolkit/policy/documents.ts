import { isUnknown, type Resource, type Value, type Values } from "../plan/model";
import { get, isBlock, parseJson, refersTo, sourceOf } from "../plan/values";

/** An IAM policy that a resource carries. */
interface PolicyDocument {
  readonly attribute: string;
  /** Whether it says what its holder may do, or who may use its holder. */
  readonly kind: "identity" | "resource";
  /** In IAM's own JSON form. */
  readonly statements: readonly Values[];
}

const IDENTITY = /^aws_iam_((role|user|group)_)?policy$/;
// An endpoint's policy grants nothing: it only filters what other policies allow.
const NOT_A_GRANT = /^aws_(vpc_endpoint|organizations_policy)/;
const DOCUMENT = "data.aws_iam_policy_document";
const ATTRIBUTES = ["policy", "assume_role_policy", "inline_policy.policy", "policy_document"];

/** Returns the policies that a resource carries. Findings name that resource, whose address is the same in a plan. */
export function documentsOf(resource: Resource, stack: readonly Resource[]): PolicyDocument[] {
  if (!resource.type.startsWith("aws_") || NOT_A_GRANT.test(resource.type)) return [];
  return ATTRIBUTES.flatMap((attribute) =>
    get(resource.values, attribute).map((value) => ({
      attribute,
      kind: IDENTITY.test(resource.type) || attribute.startsWith("inline") ? "identity" : "resource",
      // In a plan, only references lead to an unknown document, and those of a role don't tell trust from grants.
      statements:
        attribute.startsWith("inline") && sourceOf(value) === undefined
          ? []
          : statementsIn(value, resource, stack),
    })),
  );
}

function statementsIn(value: Value, holder: Resource, stack: readonly Resource[]): Values[] {
  const source = sourceOf(value);
  const parsed = parseJson(source);
  if (parsed !== undefined || !isUnknown(value)) return get(parsed, "Statement").filter(isBlock);
  const others = stack.filter((other) => other !== holder);
  return others
    .filter(({ type }) => type === DOCUMENT)
    .filter((document) =>
      source === undefined ? refersTo(holder, document) : source === `\${${document.address}.json}`,
    )
    .flatMap((document) => [
      ...["source_policy_documents", "override_policy_documents"]
        .flatMap((key) => get(document.values, key))
        .flatMap((merged) => statementsIn(merged, document, others)),
      ...get(document.values, "statement").filter(isBlock).map(toStatement),
    ]);
}

const FIELDS = {
  Action: "actions",
  NotAction: "not_actions",
  Resource: "resources",
  NotResource: "not_resources",
  Principal: "principals.identifiers",
  NotPrincipal: "not_principals.identifiers",
  Condition: "condition.values",
};

function toStatement(block: Values): Values {
  const fields = Object.entries(FIELDS).map(([field, path]) => [field, get(block, path)] as const);
  return {
    Effect: block.effect ?? "Allow",
    ...Object.fromEntries(fields.filter(([, values]) => values.length > 0)),
  };
}

export function principalsOf(statement: Values): Value[] {
  return get(statement, "Principal").flatMap((principal) =>
    isBlock(principal) ? get(principal, "AWS") : principal,
  );
}

export function allowsAnyone(statement: Values): boolean {
  const everyone = principalsOf(statement).includes("*") || "NotPrincipal" in statement;
  const conditions = get(statement, "Condition").filter(
    (each) => !isBlock(each) || Object.keys(each).length > 0,
  );
  return statement.Effect === "Allow" && everyone && conditions.length === 0;
}

/** Returns the least size that IAM can count: without white space, and without what is unknown. */
export function sizeOf({ statements }: PolicyDocument): number {
  const known = (_: string, value: Value): Value => (isUnknown(value) ? (sourceOf(value) ?? "") : value);
  return JSON.stringify({ Version: "2012-10-17", Statement: statements }, known).replace(
    /\$\{[^{}]*\}|\s/g,
    "",
  ).length;
}

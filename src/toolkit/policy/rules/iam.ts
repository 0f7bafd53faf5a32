import type { Values } from "../../plan/model";
import { didYouMean } from "../../../support/suggest";
import { matches } from "../../../support/wildcard";
import { actionsOf, iamServices } from "../actions";
import { allowsAnyone, documentsOf, principalsOf } from "../documents";
import type { Rule } from "../model";
import { get, isHidden, isText, sourceOf } from "../../plan/values";

/** One operation under several names, which AWS's own policies grant this way. */
const FAMILIES = ["kms:generatedatakey*", "kms:reencrypt*"];

/** These list a resource type, yet their usual calls have no ARN to name: metrics, and a host yet to register. */
const NO_ARN = [
  "cloudwatch:putmetricdata",
  "cloudwatch:getmetricdata",
  "cloudwatch:getmetricstatistics",
  "cloudwatch:listmetrics",
  "ssm:updateinstanceinformation",
];

const actionsIn = (statement: Values, field = "Action"): string[] =>
  get(statement, field)
    .filter(isText)
    .filter((action) => !action.includes("${"));

function takesResource(action: string): boolean {
  const [service = "", name = ""] = action.toLowerCase().split(":");
  return (
    !NO_ARN.includes(action.toLowerCase()) && Boolean(actionsOf(service)?.get(name)?.resourceTypes.length)
  );
}

/** KMS refuses a key policy that would leave the key unmanageable; this one hands it to the account's IAM. */
function delegatesKey(type: string, statement: Values): boolean {
  const toAccounts = principalsOf(statement).every(
    (each) => sourceOf(each)?.endsWith(":root") ?? isHidden(each),
  );
  return type.startsWith("aws_kms_") && principalsOf(statement).length > 0 && toAccounts;
}

export const iamWildcard: Rule = {
  name: "iam-wildcard",
  check(resource, { resources, get: own, report }) {
    for (const arn of [...own("policy_arn"), ...own("managed_policy_arns")]) {
      const name = /:aws:policy\/(AdministratorAccess|PowerUserAccess|\w+FullAccess)$/.exec(
        sourceOf(arn) ?? "",
      )?.[1];
      if (name)
        report(`The policy ${name} allows actions by wildcard.`, "Grant the actions that are needed.");
    }
    for (const { attribute, kind, statements } of documentsOf(resource, resources)) {
      for (const statement of statements.filter(({ Effect }) => Effect === "Allow")) {
        if (delegatesKey(resource.type, statement)) continue;
        for (const field of ["NotAction", "NotResource"].filter((each) => each in statement))
          report(`${attribute} allows everything but its ${field}.`, "List what is allowed instead.");
        // The rule on public buckets reports those.
        if (allowsAnyone(statement) && !resource.type.startsWith("aws_s3_"))
          report(`${attribute} allows any principal.`, "Name the principals, or add a condition.");
        const anywhere = kind === "identity" && get(statement, "Resource").includes("*");
        for (const action of actionsIn(statement)) {
          if (/[*?]/.test(action) && !FAMILIES.includes(action.toLowerCase()))
            report(`${attribute} allows the wildcard action ${action}.`, "List the actions that are needed.");
          else if (anywhere && takesResource(action.replace("*", "")))
            report(`${attribute} allows ${action} on every resource.`, "Name the resources by ARN.");
        }
      }
    }
  },
};

export const iamAction: Rule = {
  name: "iam-action",
  check(resource, { resources, report }) {
    const written = documentsOf(resource, resources)
      .flatMap(({ statements }) => statements)
      .flatMap((statement) => [...actionsIn(statement), ...actionsIn(statement, "NotAction")]);
    for (const action of new Set(written)) {
      if (action === "*") continue;
      const [service = "", name = ""] = action.toLowerCase().split(":");
      const known = actionsOf(service);
      if (!known) {
        report(`The action ${action} names no AWS service.`, didYouMean(service, iamServices()));
        continue;
      }
      if (known.has(name) || [...known.keys()].some((each) => matches(name, each))) continue;
      const names = [...known.values()].map((each) => `${service}:${each.name}`);
      report(
        `IAM has no action ${action}.`,
        didYouMean(action, names) ?? "If AWS added it lately, waive this.",
      );
    }
  },
};

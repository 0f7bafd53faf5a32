import { matches } from "../../../support/wildcard";
import { partitionOf } from "../../partition";
import type { Resource } from "../../plan/model";
import { get, isBlock, isHidden, isText } from "../../plan/values";
import type { PolicyStage, Rule } from "../model";

/** Whether it is CloudFront's certificate, firewall, log delivery or alarm, which must be in us-east-1. */
function servesCloudFront({ type, values }: Resource): boolean {
  return (
    /^aws_(acm_certificate|cloudwatch_log_delivery|cloudfront_)/.test(type) ||
    values.scope === "CLOUDFRONT" ||
    [values.namespace, ...get(values, "metric_query.metric.namespace")].includes("AWS/CloudFront") ||
    (type === "module" && values.source === "./modules/certificate")
  );
}

export const allowedRegions: Rule = {
  name: "allowed-regions",
  check(resource, { stage, report }) {
    const allowed = stage?.policy.regions;
    const { region } = resource.values;
    if (!allowed || !isText(region) || allowed.includes(region) || resource.type.startsWith("data.")) return;
    if (region === "us-east-1" && servesCloudFront(resource)) return;
    report(`The region ${region} is not allowed.`, `Use one of: ${allowed.join(", ")}.`);
  },
};

const TYPE_PATHS = [
  "instance_type",
  "instance_types",
  "instance_class",
  "node_type",
  "mixed_instances_policy.launch_template.override.instance_type",
];

export const allowedInstanceTypes: Rule = {
  name: "allowed-instance-types",
  check({ type }, { stage, get: own, report }) {
    const allowed = stage?.policy.instanceTypes;
    if (!allowed || !type.startsWith("aws_")) return;
    for (const used of TYPE_PATHS.flatMap(own).filter(isText)) {
      const names = [used, used.replace(/^(cache|db)\./, "")];
      if (!names.some((name) => matches(allowed, name)))
        report(`The instance type ${used} is not allowed.`, `Use one of: ${allowed.join(", ")}.`);
    }
  },
};

export function boundaryArn({ policy, region, account }: PolicyStage): string | undefined {
  const name = policy.permissionsBoundary;
  if (name === undefined || name.startsWith("arn:")) return name;
  return `arn:${partitionOf({ region }).id}:iam::${account}:policy/${name}`;
}

/** No mutator reaches inside a module, so the plan is where a role there is caught. */
export const permissionsBoundary: Rule = {
  name: "permissions-boundary",
  check({ type, values }, { stage, report }) {
    const arn = stage && boundaryArn(stage);
    const actual = values.permissions_boundary;
    if (type !== "aws_iam_role" || !arn || isHidden(actual) || actual === arn) return;
    report(`The role lacks the permissions boundary ${arn}.`, "Pass it to the module that makes the role.");
  },
};

export const requiredTags: Rule = {
  name: "required-tags",
  check({ type, address, values }, { stage, report }) {
    // An object takes only 10 tags. Before a plan, the provider's defaults speak for every resource.
    if (!stage || type === "aws_s3_object") return;
    const tags = address.startsWith("provider.aws")
      ? (get(values, "default_tags.tags")[0] ?? {})
      : values.tags_all;
    if (!isBlock(tags)) return;
    for (const key of new Set([...stage.policy.requiredTags, ...Object.keys(stage.policy.tags)])) {
      const wanted = stage.policy.tags[key];
      if (!Object.hasOwn(tags, key)) report(`The tag ${key} is missing.`, "Add it under the stage's tags.");
      else if (wanted !== undefined && isText(tags[key]) && tags[key] !== wanted)
        report(`The tag ${key} is not "${wanted}".`, "Remove the resource's own value.");
    }
  },
};

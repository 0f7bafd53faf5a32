import type { Rule, RuleContext } from "../model";
import { get, isHidden, isText, mayBe, refersTo } from "../../plan/values";

const RESERVED =
  /^(AWS_(REGION|DEFAULT_REGION|ACCESS_KEY(_ID)?|SECRET_ACCESS_KEY|SESSION_TOKEN|EXECUTION_ENV)|_HANDLER|LAMBDA_(TASK_ROOT|RUNTIME_DIR))$/;

const CHECKS: Record<string, ((context: RuleContext) => void) | undefined> = {
  aws_lambda_function({ get: own, report }) {
    for (const name of own("environment.variables").flatMap((variables) => Object.keys(variables ?? {})))
      if (RESERVED.test(name)) report(`Lambda reserves the variable ${name}.`, "Remove it: Lambda sets it.");
  },
  aws_elasticache_replication_group({ get: own, report }) {
    if (own("auth_token").length > 0 && !mayBe(own("transit_encryption_enabled"), true))
      report("An auth token needs TLS.", "Set transit_encryption_enabled to true.");
  },
  aws_elasticache_cluster({ get: own, report }) {
    if (own("engine").includes("valkey") && own("replication_group_id").length === 0)
      report(
        "Valkey needs a replication group, even for one node.",
        "Use aws_elasticache_replication_group.",
      );
  },
  aws_sns_topic({ get: own, report }) {
    if (own("kms_master_key_id").includes("alias/aws/sns"))
      report("Alarms and events cannot publish to a topic under alias/aws/sns.", "Use a key of your own.");
  },
  aws_lb({ get: own, report }) {
    const subnets = [...own("subnets"), ...own("subnet_mapping.subnet_id")];
    const isApplication = own("load_balancer_type").every((type) => type === "application");
    if (isApplication && subnets.length === 1 && !subnets.some(isHidden))
      report("An application load balancer needs subnets in two zones.", "Add a subnet.");
  },
  aws_wafv2_web_acl({ get: own, report }) {
    for (const rate of own("rule.statement.rate_based_statement")) {
      if (get(rate, "limit").some((limit) => typeof limit === "number" && limit < 10))
        report("A rate limit is below 10.", "WAF allows 10 or more.");
      if (
        get(rate, "evaluation_window_sec").some(
          (each) => typeof each === "number" && ![60, 120, 300, 600].includes(each),
        )
      )
        report("WAF has no such window for a rate limit.", "Use 60, 120, 300 or 600 seconds.");
    }
    if (
      own("scope").includes("CLOUDFRONT") &&
      own("region").some((region) => isText(region) && region !== "us-east-1")
    )
      report("A web ACL for CloudFront must be in us-east-1.", "Set its region.");
  },
};

/** Settings that an emulator accepts, and that AWS refuses or lets fail in silence. */
export const awsSettings: Rule = {
  name: "aws-settings",
  check(resource, context) {
    CHECKS[resource.type]?.(context);
    if (resource.type !== "aws_lb" || !context.get("access_logs.enabled").includes(true)) return;
    const buckets = context.get("access_logs.bucket").filter(isText);
    const underKms = context.resources.some(
      (other) =>
        get(other.values, "rule.apply_server_side_encryption_by_default.sse_algorithm").includes("aws:kms") &&
        (buckets.some((bucket) => bucket === other.values.bucket) ||
          context.resources.some(
            (bucket) =>
              bucket.type === "aws_s3_bucket" && refersTo(other, bucket) && refersTo(resource, bucket),
          )),
    );
    if (underKms)
      context.report("A load balancer cannot write logs to a bucket under KMS.", "Encrypt it with AES256.");
  },
};

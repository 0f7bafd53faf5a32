import { quote } from "../../../support/secrets/names";
import type { Rule } from "../model";
import { isText } from "../../plan/values";

type Form = readonly [pattern: RegExp, inWords: string];

const BALANCER: Form = [/^(?!-)[a-z0-9-]+(?<!-)$/i, "letters, digits and inner hyphens"];
const IAM: Form = [/^[\w+=,.@-]+$/, "letters, digits and _+=,.@-"];
const WORD: Form = [/^[\w-]+$/, "letters, digits, _ and -"];
const DOTTED: Form = [/^[\w.-]+$/, "letters, digits and _.-"];
const LOWER: Form = [/^[a-z0-9_]+$/, "lower-case letters, digits and _"];
const FIREWALL: Form = [/^[\w .:/()#,@[\]+=&;{}!$*-]*$/, "letters, digits, spaces and ._-:/()#,@[]+=&;{}!$*"];

/** Resource types without `aws_`, the attribute, its greatest length, and its form. */
// prettier-ignore
const LIMITS: readonly (readonly [RegExp, string, number, Form?])[] = [
  [/^a?lb(_target_group)?$/, "name", 32, BALANCER],
  [/^a?lb$/, "name", Infinity, [/^(?!internal-)/, "a name that does not start with internal-"]],
  [/^a?lb(_target_group)?$/, "name_prefix", 6],
  [/^a?lb_listener_rule$/, "condition.path_pattern.values", 128],
  [/^a?lb_listener_rule$/, "condition.host_header.values", 128],
  [/^a?lb_listener_rule$/, "condition.http_header.values", 128],
  [/^iam_role$/, "name", 64, IAM],
  [/^iam_role$/, "name_prefix", 38, IAM],
  [/^iam_role$/, "description", 1000, [/^[\t\n\r -~\u00A1-\u00FF]*$/, "Latin-1 characters"]],
  [/^iam_(policy|role_policy|instance_profile)$/, "name", 128, IAM],
  [/^s3_bucket$/, "bucket", 63, [/^[a-z0-9][a-z0-9-]+[a-z0-9]$/, "3 or more lower-case letters, digits and inner hyphens (dots break HTTPS)"]],
  [/^elasticache_replication_group$/, "replication_group_id", 40, [/^(?!.*--)[a-z][a-z0-9-]*(?<!-)$/i, "a letter, then letters, digits and single inner hyphens"]],
  [/^elasticache_replication_group$/, "auth_token", 128, [/^[a-z0-9!&#$^<>-]{16,}$/i, "16 or more letters, digits and !&#$^<>-"]],
  [/^(security_group(_rule)?|vpc_security_group_(in|e)gress_rule)$/, "description", 255, FIREWALL],
  [/^security_group$/, "name", 255, FIREWALL],
  [/^security_group$/, "ingress.description", 255, FIREWALL],
  [/^security_group$/, "egress.description", 255, FIREWALL],
  [/^launch_template$/, "name", 128],
  [/^lambda_function$/, "function_name", 64, WORD],
  [/^wafv2_/, "name", 128, WORD],
  [/^wafv2_/, "rule.name", 128, WORD],
  [/^wafv2_/, "description", 256, [/^[\w+=:#@/,.\s-]+$/, "letters, digits, spaces and _+=:#@/,.-"]],
  [/^cloudwatch_log_delivery_(source|destination)$/, "name", 60, WORD],
  [/^cloudwatch_log_group$/, "name", 512, [/^[\w./#-]+$/, "letters, digits and _./#-"]],
  [/^cloudwatch_event_rule$/, "name", 64, DOTTED],
  [/^cloudwatch_event_rule$/, "schedule_expression", 256, [/^(cron\(.+\)|rate\((1 (minute|hour|day)|(?!1 )[1-9]\d* (minute|hour|day)s)\))$/, "cron(...), rate(1 minute) or rate(5 minutes)"]],
  [/^cloudwatch_metric_alarm$/, "alarm_name", 255],
  [/^cloudwatch_metric_alarm$/, "alarm_description", 1024],
  [/^cloudwatch_dashboard$/, "dashboard_name", 255, WORD],
  [/^cloudfront_/, "comment", 128],
  [/^cloudfront_(function|origin_access_control)$/, "name", 64],
  [/^cloudfront_distribution$/, "ordered_cache_behavior.path_pattern", 255, [/^[\w.*?$/~"'@:+&-]+$/, "letters, digits and _-.*?$/~\"'@:+&"]],
  [/^acm_certificate$/, "domain_name", 64],
  [/^(glue_catalog_(database|table)|athena_database)$/, "name", 255, LOWER],
  [/^athena_workgroup$/, "name", 128, DOTTED],
];

export const nameLimits: Rule = {
  name: "name-limits",
  check({ type }, { get, report }) {
    if (!type.startsWith("aws_")) return;
    for (const [types, path, longest, form] of LIMITS) {
      if (!types.test(type.slice("aws_".length))) continue;
      for (const text of get(path).filter(isText)) {
        const what = /token|http_header/.test(path) ? path : `${path} ${quote(text)}`;
        if (text.length > longest) report(`${what} has ${text.length} characters.`, `AWS allows ${longest}.`);
        if (form && !form[0].test(text)) report(`AWS does not accept ${what}.`, `Use ${form[1]}.`);
      }
    }
  },
};

import { dataAtRisk, refuseUnsafe } from "../../../../src/toolkit/engine/guards/data-loss";
import { change, stackPlan, UNKNOWN } from "../../../helpers/plans";
import { appWith } from "../support";

const [stack] = appWith({ app: {} }).target().stacks;
const risks = (...changes) => dataAtRisk(stack, stackPlan("app", changes));
const effects = (...changes) => risks(...changes).map(({ effect, action }) => effect ?? action);

const LOGS = "aws_cloudwatch_log_group.a";
const LIFECYCLE = "aws_s3_bucket_lifecycle_configuration.a";
const days = (retention_in_days) => ({ retention_in_days });
const rule = (days, prefix = "", more = {}) => ({
  status: "Enabled",
  filter: [{ prefix }],
  expiration: [{ days }],
  ...more,
});
const rules = (...rule) => ({ bucket: "b", rule });
const versions = (noncurrent_days, newer_noncurrent_versions = null) =>
  rules(rule(0, "", { noncurrent_version_expiration: [{ noncurrent_days, newer_noncurrent_versions }] }));
const versioning = (status) => ({ bucket: "b", versioning_configuration: [{ status }] });
const backups = (status) => ({ file_system_id: "fs-1", backup_policy: [{ status }] });
const table = (recovery, ttl) => ({
  point_in_time_recovery: [{ enabled: recovery }],
  ttl: [{ enabled: ttl, attribute_name: "expires" }],
});
const images = (countNumber) => ({
  repository: "r",
  policy: JSON.stringify({ rules: [{ selection: { tagStatus: "any", countNumber } }] }),
});

test.each(["aws_cloudwatch_log_group", "aws_ssm_parameter", "aws_sqs_queue", "aws_route53_zone"])(
  "deleting or replacing an %s loses data",
  (type) => {
    expect(
      effects(change(`${type}.a`, {}, null), change(`${type}.b`, {}, {}, { forcedBy: ["name"] })),
    ).toEqual(["delete", "replace"]);
  },
);

test.each([
  ["cuts retention_in_days from 90 to 1", LOGS, days(90), days(1)],
  ["cuts retention_in_days from no limit to 3653", LOGS, days(0), days(3653)],
  ["cuts retention_in_days from 90 to a value that is not known yet", LOGS, days(90), days(UNKNOWN)],
  [
    "cuts backup_retention_period from 7 to 0",
    "aws_db_instance.a",
    { backup_retention_period: 7 },
    { backup_retention_period: 0 },
  ],
  ["deletes objects sooner", LIFECYCLE, rules(rule(90)), rules(rule(1))],
  ["deletes objects sooner", LIFECYCLE, rules(rule(90)), rules(rule(90), rule(1, "tmp/"))],
  ["starts to delete objects", LIFECYCLE, null, rules(rule(365))],
  ["starts to delete objects", LIFECYCLE, rules(rule(90, "tmp/")), rules(rule(90))],
  ["starts to delete objects", LIFECYCLE, rules(rule(90, "", { status: "Disabled" })), rules(rule(90))],
  ["deletes old versions sooner", LIFECYCLE, versions(30), versions(1)],
  ["deletes old versions by count sooner", LIFECYCLE, versions(30, 5), versions(30)],
  ["turns off versioning", "aws_s3_bucket_versioning.a", versioning("Enabled"), versioning("Suspended")],
  ["turns off versioning", "aws_s3_bucket_versioning.a", versioning("Enabled"), null],
  ["turns off backups", "aws_efs_backup_policy.a", backups("ENABLED"), backups("DISABLED")],
  ["turns off point-in-time recovery", "aws_dynamodb_table.a", table(true, false), table(false, false)],
  ["starts to delete items", "aws_dynamodb_table.a", table(true, false), table(true, true)],
  ["deletes images sooner", "aws_ecr_lifecycle_policy.a", images(100), images(3)],
])("%#: a change that %s is refused without --allow-data-loss", (effect, address, before, after) => {
  const plan = { dataAtRisk: risks(change(address, before, after)), findings: [] };
  expect(() => refuseUnsafe(plan)).toThrow(`${address} ${effect}.`);
  expect(() => refuseUnsafe(plan, true)).not.toThrow();
});

test.each([
  ["keeping logs longer", change(LOGS, days(1), days(90))],
  ["keeping logs for good", change(LOGS, days(90), days(0))],
  ["a log group that is only forgotten", change(LOGS, { skip_destroy: true }, null)],
  ["a later expiry", change(LIFECYCLE, rules(rule(1)), rules(rule(90)))],
  ["an expiry of fewer objects", change(LIFECYCLE, rules(rule(90, "a/")), rules(rule(90, "a/b/")))],
  ["no expiry any more", change(LIFECYCLE, rules(rule(90)), null)],
  ["turning backups on", change("aws_efs_backup_policy.a", backups("DISABLED"), backups("ENABLED"))],
  [
    "an expiry on a new bucket",
    change("aws_s3_bucket.a", null, { bucket: "b" }),
    change(LIFECYCLE, null, rules(rule(1))),
  ],
  [
    "a new address for an expiry",
    change(LIFECYCLE, rules(rule(9)), null),
    change(`${LIFECYCLE}b`, null, rules(rule(9))),
  ],
])("%s needs no flag", (_, ...changes) => {
  expect(risks(...changes)).toEqual([]);
});

test("a bucket that goes is named once, without its settings", () => {
  const gone = [
    change("aws_s3_bucket.a", { id: "b" }, null),
    change("aws_s3_bucket_versioning.a", versioning("Enabled"), null),
  ];
  expect(effects(...gone)).toEqual(["delete"]);
});

test("a preview's unknown retention is left to its second plan", () => {
  const preview = stackPlan("app", [change(LOGS, days(90), days(UNKNOWN))], { certainty: "preview" });
  expect(dataAtRisk(stack, preview)).toEqual([]);
});

import type { Resource, Value, Values } from "../plan/model";
import { get } from "../plan/values";
import { flagAt, instances, numberAt, textAt } from "./read";

/** A type, how many there are, and the attributes that its price depends on. */
type Part = readonly [type: string, count?: number, values?: Values];

function fileSystem(inputs: Values): Part[] {
  if (get(inputs, "existing_file_system_id").length > 0) return [];
  const days = numberAt(inputs, "infrequent_access_after_days");
  const settings = {
    throughput_mode: textAt(inputs, "throughput_mode", "bursting"),
    lifecycle_policy: Number.isNaN(days) ? [] : [{ transition_to_ia: `AFTER_${days}_DAYS` }],
  };
  const status = inputs.backup === false ? "DISABLED" : "ENABLED";
  return [
    ["aws_efs_file_system", 1, settings],
    ["aws_efs_backup_policy", 1, { backup_policy: { status } }],
  ];
}

function network(inputs: Values): Part[] {
  const gateways =
    flagAt(inputs, "nat") === 0 ? 0 : flagAt(inputs, "nat") * numberAt(inputs, "zone_count", 2);
  return [
    ["aws_nat_gateway", gateways],
    ["aws_eip", gateways],
  ];
}

/** Its functions run only for requests, which are priced as traffic. */
function onDemand({ mirrors, log_retention_days = 90 }: Values): Part[] {
  const serves = Number(mirrors !== undefined);
  return [
    ["aws_s3_bucket"],
    ["aws_cloudwatch_log_group", serves, { retention_in_days: log_retention_days }],
    ["aws_lambda_function_url", serves],
  ];
}

/** What each of our modules makes that bears on the bill. */
export const MODULES: ReadonlyMap<string, (inputs: Values) => Part[]> = new Map<
  string,
  (inputs: Values) => Part[]
>([
  ["alert-topic", () => [["aws_kms_key"]]],
  ["certificate", () => [["aws_acm_certificate"]]],
  ["file-system", fileSystem],
  ["network", network],
  ["on-demand", onDemand],
  ["private-bucket", () => [["aws_s3_bucket"]]],
  [
    "state-backend",
    () => [["aws_s3_bucket"], ["aws_dynamodb_table", 1, { billing_mode: "PAY_PER_REQUEST" }]],
  ],
]);

/** Puts the resources that a plan would show in place of each call of our modules. Other calls stay. */
export function expandModules(resources: readonly Resource[]): Resource[] {
  return resources.flatMap((call) => {
    const name = /^\.\/modules\/([\w-]+)$/.exec(textAt(call.values, "source"))?.[1];
    const parts = call.type === "module" ? MODULES.get(name ?? "")?.(call.values) : undefined;
    if (!parts) return call;
    return parts
      .filter(([, count]) => count !== 0)
      .map(([type, count = 1, values = {}]) => {
        const total: Value = count * instances(call.values);
        return { ...call, type, values: { ...values, count: total } };
      });
  });
}

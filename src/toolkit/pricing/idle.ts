import { groupBy } from "../../support/lists";
import type { Resource } from "../plan/model";
import { get } from "../plan/values";
import { isFree } from "./free";
import { priceCache, priceGroup } from "./hosts";
import { ASSUMED, IN_FLAT_RATE, type Line, line } from "./lines";
import { priceAlarm, priceFunction, priceLogGroup, priceObject, priceWatchedMetrics } from "./monitoring";
import { HOURS, type Price, PRICES } from "./prices";
import { countAt, flagAt, instances, textAt, webAclRules } from "./read";

type Pricer = (resource: Resource, stack: readonly Resource[]) => Line[];

const BUCKET_GIB = 1;
const BUCKET_MILLION_WRITES = 0.02;
const ATHENA_GIB = 10;
const ZONES_OF_UNSEEN_SUBNETS = 2;

const monthly =
  (item: string, price: Price): Pricer =>
  () => [line(item, 1, "months", price)];
const hourly =
  (item: string, price: Price): Pricer =>
  () => [line(item, HOURS, "hours", price)];
const unpriced = (item: string): Line[] => [line(item, 1, "months", undefined)];

/** Free with one of these values, and without a price otherwise. */
const freeWith =
  (path: string, unset: string, ...free: string[]): Pricer =>
  ({ type, values }) => {
    const setting = textAt(values, path, unset);
    return free.includes(setting) ? [] : unpriced(`${type} with ${path} ${setting}`);
  };

function priceLoadBalancer({ values }: Resource): Line[] {
  const zones = countAt(values, "subnets");
  const isPublic = flagAt(values, "internal") === 0;
  const addresses = isPublic ? zones || ZONES_OF_UNSEEN_SUBNETS : 0;
  return [
    line("Load balancer", HOURS, "hours", PRICES.loadBalancerHour),
    line("Public IPv4 addresses", addresses * HOURS, "hours", PRICES.addressHour, zones ? {} : ASSUMED),
  ];
}

function priceEndpoint({ values }: Resource): Line[] {
  const zones =
    textAt(values, "vpc_endpoint_type", "Gateway") === "Gateway" ? 0 : countAt(values, "subnet_ids");
  return [line("Interface endpoint", zones * HOURS, "hours", PRICES.endpointHour)];
}

function priceWebAcl(acl: Resource): Line[] {
  const marks = textAt(acl.values, "scope") === "CLOUDFRONT" ? IN_FLAT_RATE : {};
  return [
    line("WAF web ACL", 1, "months", PRICES.webAcl, marks),
    line("WAF rules", webAclRules(acl), "rules", PRICES.webAclRule, marks),
  ];
}

const PRICERS: ReadonlyMap<string, Pricer> = new Map(
  Object.entries<Pricer>({
    aws_athena_workgroup: () => [line("Athena", ATHENA_GIB, "GiB", PRICES.athenaGb, ASSUMED)],
    aws_autoscaling_group: priceGroup,
    aws_cloudwatch_composite_alarm: monthly("CloudWatch composite alarms", PRICES.compositeAlarm),
    aws_cloudwatch_dashboard: monthly("CloudWatch dashboard", PRICES.dashboard),
    aws_cloudwatch_log_group: priceLogGroup,
    aws_cloudwatch_metric_alarm: priceAlarm,
    aws_dynamodb_table: freeWith("billing_mode", "PROVISIONED", "PAY_PER_REQUEST"),
    aws_efs_file_system: freeWith("throughput_mode", "bursting", "bursting", "elastic"),
    aws_eip: hourly("Public IPv4 addresses", PRICES.addressHour),
    aws_elasticache_replication_group: priceCache,
    aws_kms_key: monthly("KMS keys", PRICES.key),
    aws_lambda_function: priceFunction,
    aws_lb: priceLoadBalancer,
    aws_nat_gateway: hourly("NAT gateways", PRICES.natHour),
    aws_route53_zone: monthly("Hosted zones", PRICES.zone),
    aws_s3_bucket: () => [
      line("S3 storage", BUCKET_GIB, "GiB", PRICES.s3Gb, ASSUMED),
      line("S3 writes", BUCKET_MILLION_WRITES, "million", PRICES.s3MillionWrites, ASSUMED),
    ],
    aws_s3_object: priceObject,
    aws_secretsmanager_secret: monthly("Secrets", PRICES.secret),
    aws_ssm_parameter: ({ values }) =>
      get(values, "tier").includes("Advanced") ? unpriced("Advanced parameter") : [],
    aws_vpc_endpoint: priceEndpoint,
    aws_wafv2_web_acl: priceWebAcl,
    module: ({ values }) => unpriced(`Module ${textAt(values, "source")}`),
  }),
);

export const isBilled = ({ type }: Resource): boolean => !/^(data\.|(provider|output|local)$)/.test(type);

/** What the resources cost with nothing stored and nothing served. A type that nobody listed is unknown. */
export function priceIdle(resources: readonly Resource[]): Line[] {
  const billed = resources.filter(isBilled);
  const stacks = groupBy(billed, ({ stack }) => stack);
  const lines = billed.flatMap((resource) => {
    const { stack, address, type, values } = resource;
    const each =
      PRICERS.get(type)?.(resource, stacks.get(stack) ?? []) ?? (isFree(type) ? [] : unpriced(type));
    return each
      .filter(({ quantity }) => quantity !== 0)
      .map((row) => ({ ...times(row, instances(values)), stack, address }));
  });
  return [...lines, priceWatchedMetrics(billed)].filter(({ quantity }) => quantity !== 0);
}

function times(row: Line, count: number): Line {
  if (count === 1) return row;
  const { item, quantity, unit, unitPrice, source } = row;
  const price = unitPrice === null || source === null ? undefined : { dollars: unitPrice, source };
  return { ...row, ...line(item, (quantity ?? NaN) * count, unit, price) };
}

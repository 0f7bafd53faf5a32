import type { Resource } from "../../toolkit/policy/model";
import type { Stage } from "../site/model";
import { partitionOf } from "../../toolkit/partition";
import { type FlatRate, judgeFlatRate } from "./flat-rate";
import { isFree } from "../../toolkit/pricing/free";
import { isBilled, priceIdle } from "../../toolkit/pricing/idle";
import { IN_FLAT_RATE, type Line, line, type Sum, sum, withoutPrice } from "../../toolkit/pricing/lines";
import { expandModules } from "../../toolkit/pricing/modules";
import { PRICE_LIST, SOURCES } from "../../toolkit/pricing/prices";
import { ofType, textAt, UNKNOWN } from "../../toolkit/pricing/read";
import { priceStorage, priceTraffic } from "./usage";

export interface Section extends Sum {
  readonly lines: readonly Line[];
}

/** A month of one stage, paying as you go. */
export interface Estimate {
  readonly stage: string;
  readonly prices: typeof PRICE_LIST & { readonly sources: typeof SOURCES };
  readonly total: Sum;
  /** With nothing stored and nothing served. */
  readonly idle: Section;
  readonly storage: Section;
  readonly traffic: Section;
  readonly flatRate: FlatRate;
  /** The stage's types that cost nothing by existing. */
  readonly free: readonly string[];
  readonly notes: readonly string[];
}

/** `stage` is absent for an app with no site file, which tells nothing of its data or its traffic. */
export function estimate(name: string, synthesized: readonly Resource[], stage?: Stage): Estimate {
  const resources = expandModules(synthesized);
  const [provider] = synthesized.filter(({ address }) => address === "provider.aws");
  const region = stage?.region ?? textAt(provider?.values, "region", PRICE_LIST.region);
  const section = (priced: readonly Line[]): Section => {
    const lines = partitionOf({ region }).isPriced ? priced : priced.map(withoutPrice);
    return { ...sum(lines), lines };
  };
  const unstated = (item: string, marks: Parameters<typeof line>[4], ...types: string[]): Line[] =>
    ofType(resources, ...types).length > 0 ? [line(item, NaN, "GiB", undefined, marks)] : [];

  const idle = section(priceIdle(resources));
  const storage = section(
    stage
      ? priceStorage(stage, resources)
      : unstated("Stored data", {}, "aws_efs_file_system", "aws_s3_bucket"),
  );
  const traffic = section(
    stage
      ? priceTraffic(stage, resources)
      : unstated("Traffic", IN_FLAT_RATE, "aws_cloudfront_distribution", "aws_lb", "aws_nat_gateway"),
  );
  const lines = [idle, storage, traffic].flatMap((each) => each.lines);
  return {
    stage: name,
    prices: { ...PRICE_LIST, sources: SOURCES },
    total: sum(lines),
    idle,
    storage,
    traffic,
    flatRate: judgeFlatRate(resources, lines, region, stage),
    free: [...new Set(resources.filter(isBilled).map(({ type }) => type))].filter(isFree).sort(),
    notes: regionNotes(region),
  };
}

function regionNotes(region: string): string[] {
  const { isPriced, name } = partitionOf({ region });
  if (!isPriced) return [`${name} has its own price list, so every price is unknown.`];
  if (region === UNKNOWN)
    return ["Only Terraform can work out the region, and most others have higher prices."];
  return region === PRICE_LIST.region
    ? []
    : [`The stage is in ${region}, where most prices are higher than these of ${PRICE_LIST.region}.`];
}

import { Lazy, TerraformLocal } from "cdktf";
import type { Construct } from "constructs";
import type { BucketObject } from "../base/bucket-object";

// A table is its header, and the lines up to the next header. TOML as we write it has no string of several lines.
const [TABLE, NAME, MINUTES] = [
  String.raw`(?m)^ *\[\[mirrors\]\].*(?:\n *(?:[^\[\n ].*)?$)*`,
  String.raw`(?m)^ *name *= *"(.*?)"`,
  String.raw`(?m)^ *interval *= *(\d+)`,
].map((pattern) => JSON.stringify(pattern));

/**
 * Returns a local with each full mirror's seconds between two syncs, by name. Terraform reads them from the workers'
 * `worker.conf`, so that an edit of exported HCL there reaches all that judge a mirror by its schedule.
 */
export function workerIntervals(scope: Construct, configs: () => readonly BucketObject[]): TerraformLocal {
  const produce = (): string => {
    const texts = configs().map(({ friendlyUniqueId }) => `aws_s3_object.${friendlyUniqueId}.content`);
    const tables = `regexall(${TABLE}, join("\\n", [${texts.join(", ")}]))`;
    return `\${{ for table in ${tables} : regex(${NAME}, table)[0] => 60 * regex(${MINUTES}, table)[0] }}`;
  };
  return new TerraformLocal(scope, "intervals", Lazy.stringValue({ produce }));
}

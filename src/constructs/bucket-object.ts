import { S3Object, type S3ObjectConfig } from "@cdktf/provider-aws/lib/s3-object";
import type { Construct } from "constructs";

/** An object without the stage's tags: it takes only 10, and a site may have more. */
export class BucketObject extends S3Object {
  constructor(scope: Construct, id: string, config: S3ObjectConfig) {
    super(scope, id, { ...config, overrideProvider: { defaultTags: { tags: {} } } });
  }

  /** Each mirror has objects, and cdktf searches even the names of their many unset attributes for tokens. */
  protected override synthesizeAttributes(): Record<string, unknown> {
    const all = Object.entries<unknown>(super.synthesizeAttributes());
    return Object.fromEntries(all.filter(([, value]) => value !== undefined));
  }
}

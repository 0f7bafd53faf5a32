import { S3Object, type S3ObjectConfig } from "@cdktf/provider-aws/lib/s3-object";
import type { Construct } from "constructs";

/** An object without the stage's tags: it takes only 10, and a site may have more. */
export class BucketObject extends S3Object {
  constructor(scope: Construct, id: string, config: S3ObjectConfig) {
    super(scope, id, { ...config, overrideProvider: { defaultTags: { tags: {} } } });
  }
}

import { S3Object, type S3ObjectConfig } from "@cdktf/provider-aws/lib/s3-object";
import { Token } from "cdktf";
import type { Construct } from "constructs";
import { ONLY_OURS, type StackJson, StageStack } from "./stack";

/** An object without the stage's tags: it takes only 10, and a site may have more. */
export class BucketObject extends S3Object {
  /** Whether it holds no token, and no user's code can give it one. */
  private readonly isPlain: boolean;

  constructor(scope: Construct, id: string, config: S3ObjectConfig) {
    super(scope, id, { ...config, overrideProvider: { defaultTags: { tags: {} } } });
    this.isPlain =
      !!this.node.tryGetContext(ONLY_OURS) &&
      !Object.values(config).some((value) => Token.isUnresolved(value));
  }

  override toTerraform(): StackJson {
    const json = super.toTerraform() as StackJson;
    if (!this.isPlain) return json;
    StageStack.of(this).addPlainObjects(json.resource?.aws_s3_object as object);
    return {};
  }

  /** Each mirror has objects, and cdktf searches even the names of their many unset attributes for tokens. */
  protected override synthesizeAttributes(): Record<string, unknown> {
    const all = Object.entries<unknown>(super.synthesizeAttributes());
    return Object.fromEntries(all.filter(([, value]) => value !== undefined));
  }
}

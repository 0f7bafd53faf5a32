import {
  DataAwsIamPolicyDocument,
  type DataAwsIamPolicyDocumentStatement,
  type DataAwsIamPolicyDocumentStatementCondition,
} from "@cdktf/provider-aws/lib/data-aws-iam-policy-document";
import { ACCESS_LOG_PREFIX, CLOUDFRONT_REGION } from "../base/names";
import type { StageStack } from "../base/stack";

type Caller = Pick<DataAwsIamPolicyDocumentStatement, "principals" | "condition">;

function service(
  name: string,
  sourceArn: string,
  further: readonly DataAwsIamPolicyDocumentStatementCondition[] = [],
): Caller {
  return {
    principals: [{ type: "Service", identifiers: [`${name}.amazonaws.com`] }],
    condition: [{ test: "ArnLike", variable: "aws:SourceArn", values: [sourceArn] }, ...further],
  };
}

/**
 * A policy for an origin access identity, or else for any distribution of the account: ours is made by a later stack,
 * and a bucket has only one policy.
 */
export function readableByCloudFront(stack: StageStack, bucket: string, identityArn?: string): string {
  const arn = stack.bucketArn(bucket);
  const caller = identityArn
    ? { principals: [{ type: "AWS", identifiers: [identityArn] }] }
    : service("cloudfront", stack.arn("cloudfront", "distribution/*", { region: "" }));
  return new DataAwsIamPolicyDocument(stack, "cloudfront-reads", {
    statement: [
      {
        sid: "CloudFrontReads",
        // Without ListBucket a missing file is a 403, which clients don't take for "try another name".
        actions: ["s3:GetObject", "s3:ListBucket"],
        resources: [arn, `${arn}/*`],
        ...caller,
      },
    ],
  }).json;
}

/** A policy for CloudFront's access logs, which are delivered from us-east-1, wherever the bucket is. */
export function writableByLogDelivery(stack: StageStack, bucket: string): string {
  const source = stack.arn("logs", "delivery-source:*", { region: CLOUDFRONT_REGION });
  // AWS appends a statement of its own, which a plan would then remove, unless it finds one with these conditions.
  const documented = [
    { test: "StringEquals", variable: "s3:x-amz-acl", values: ["bucket-owner-full-control"] },
    { test: "StringEquals", variable: "aws:SourceAccount", values: [stack.stage.account] },
  ];
  return new DataAwsIamPolicyDocument(stack, "log-delivery", {
    statement: [
      {
        sid: "AWSLogDeliveryWrite",
        actions: ["s3:PutObject"],
        resources: [`${stack.bucketArn(bucket)}/${ACCESS_LOG_PREFIX}*`],
        ...service("delivery.logs", source, documented),
      },
    ],
  }).json;
}

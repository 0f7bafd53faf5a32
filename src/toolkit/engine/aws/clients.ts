import type { AutoScaling } from "@aws-sdk/client-auto-scaling";
import type { CloudFront } from "@aws-sdk/client-cloudfront";
import type { DynamoDB } from "@aws-sdk/client-dynamodb";
import type { ResourceGroupsTaggingAPI } from "@aws-sdk/client-resource-groups-tagging-api";
import type { Route53 } from "@aws-sdk/client-route-53";
import type { S3 } from "@aws-sdk/client-s3";
import type { STS, STSClientConfig } from "@aws-sdk/client-sts";
import { UserError } from "../../../support/errors";
import { type Access, blocks, isExpression, type Role } from "./settings";

// The SDK warns that its future releases will drop Node 20. Ours is pinned, so users have nothing to act on.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";

type Config = Pick<STSClientConfig, "region" | "profile" | "credentials"> & { endpoint?: string };

export async function s3(access: Access): Promise<S3> {
  const { S3 } = await import("@aws-sdk/client-s3");
  return new S3({
    ...configure(access, "s3"),
    forcePathStyle: access.use_path_style ?? access.s3_use_path_style,
  });
}

export async function dynamodb(access: Access): Promise<DynamoDB> {
  const { DynamoDB } = await import("@aws-sdk/client-dynamodb");
  return new DynamoDB(configure(access, "dynamodb"));
}

export async function autoScaling(access: Access): Promise<AutoScaling> {
  const { AutoScaling } = await import("@aws-sdk/client-auto-scaling");
  return new AutoScaling(configure(access, "autoscaling"));
}

export async function cloudFront(access: Access): Promise<CloudFront> {
  const { CloudFront } = await import("@aws-sdk/client-cloudfront");
  return new CloudFront(configure(access, "cloudfront"));
}

export async function route53(access: Access): Promise<Route53> {
  const { Route53 } = await import("@aws-sdk/client-route-53");
  return new Route53(configure(access, "route53"));
}

export async function sts(access: Access): Promise<STS> {
  const { STS } = await import("@aws-sdk/client-sts");
  return new STS(configure(access, "sts"));
}

export async function tagging(access: Access): Promise<ResourceGroupsTaggingAPI> {
  const { ResourceGroupsTaggingAPI } = await import("@aws-sdk/client-resource-groups-tagging-api");
  return new ResourceGroupsTaggingAPI(configure(access, "resourcegroupstaggingapi"));
}

function configure(access: Access, service: string): Config {
  const { region, profile, access_key, secret_key, token, assume_role, endpoints } = access;
  // Falling back on the environment's credentials could mean acting in another account.
  if (
    isExpression([region, profile, access_key, secret_key, token, assume_role, endpoints]) ||
    access.assume_role_with_web_identity
  ) {
    throw new UserError({
      message: "only Terraform can work out how this stack reaches AWS.",
      fix: "Give its region, profile and assume_role as plain values, and a web identity through the environment.",
    });
  }
  const roles = blocks(assume_role).filter(({ role_arn }) => role_arn);
  const role = roles.pop();
  const keys =
    access_key && secret_key
      ? { accessKeyId: access_key, secretAccessKey: secret_key, sessionToken: token }
      : undefined;
  return {
    region: region ?? process.env.AWS_REGION ?? process.env.AWS_DEFAULT_REGION,
    profile,
    endpoint: blocks(endpoints).find((each) => each[service])?.[service],
    credentials: role ? assuming(role, { ...access, assume_role: roles }) : keys,
  };
}

function assuming(
  { role_arn, session_name = "mirrorform", external_id }: Role,
  as: Access,
): Config["credentials"] {
  return async () => {
    const request = { RoleArn: role_arn, RoleSessionName: session_name, ExternalId: external_id };
    const { Credentials: granted } = await (await sts(as)).assumeRole(request);
    return {
      accessKeyId: granted?.AccessKeyId ?? "",
      secretAccessKey: granted?.SecretAccessKey ?? "",
      sessionToken: granted?.SessionToken,
      expiration: granted?.Expiration,
    };
  };
}

const ABSENT = ["NotFound", "NoSuchKey", "NoSuchBucket", "ResourceNotFoundException"];

/** Runs calls to AWS. Gives nothing when their subject doesn't exist, and says `can't <what>` for any other failure. */
export async function ask<T>(what: string, calls: () => Promise<T>): Promise<T | undefined> {
  try {
    return await calls();
  } catch (error) {
    if (error instanceof UserError) throw error;
    const { name, message, code } = error as NodeJS.ErrnoException;
    if (ABSENT.includes(name)) return undefined;
    if (name === "AbortError") throw new UserError({ message: "interrupted." });
    throw new UserError({
      message: `can't ${what} (${name}: ${message || code}).`,
      fix: "Run mirrorform doctor to check your AWS credentials. If it finds nothing, they may not allow this.",
    });
  }
}

/** Stores a JSON document. False when the bucket doesn't exist. */
export async function writeObject(
  access: Access & { readonly bucket: string },
  key: string,
  json: string,
): Promise<boolean> {
  const object = { Bucket: access.bucket, Key: key, Body: json, ContentType: "application/json" };
  const stored = await ask(`write to s3://${access.bucket}/${key}`, async () =>
    (await s3(access)).putObject(object),
  );
  return stored !== undefined;
}

/** An object's text and age, if it exists. */
export function readObject(
  access: Access & { readonly bucket: string },
  key: string,
): Promise<{ text: string; modified?: Date } | undefined> {
  return ask(`read s3://${access.bucket}/${key}`, async () => {
    const { Body, LastModified } = await (await s3(access)).getObject({ Bucket: access.bucket, Key: key });
    return { text: (await Body?.transformToString()) ?? "", modified: LastModified };
  });
}

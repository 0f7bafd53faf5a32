import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { ListObjectsV2Command, S3Client } from "@aws-sdk/client-s3";
import type { Sandbox } from "../../src/sandbox/sandbox";

/** Clients that look into a sandbox behind Terraform's back. */
export function clients(sandbox: Sandbox, region = "us-east-1") {
  const config = {
    region,
    endpoint: sandbox.url,
    credentials: { accessKeyId: "test", secretAccessKey: "test" },
  };
  const s3 = new S3Client(config);
  const keys = async (Bucket: string) =>
    (await s3.send(new ListObjectsV2Command({ Bucket }))).Contents?.map(({ Key }) => Key) ?? [];
  return { config, s3, dynamodb: new DynamoDBClient(config), keys };
}

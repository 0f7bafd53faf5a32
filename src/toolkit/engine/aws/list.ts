import { ask, s3 } from "./clients";
import type { S3Location } from "./settings";

/** The names of the objects directly under a prefix. None when the bucket doesn't exist. */
export async function listObjects(backend: S3Location, Prefix: string): Promise<string[]> {
  const Bucket = backend.bucket;
  const names: string[] = [];
  await ask(`list s3://${Bucket}/${Prefix}`, async () => {
    const { paginateListObjectsV2 } = await import("@aws-sdk/client-s3");
    const pages = paginateListObjectsV2({ client: await s3(backend) }, { Bucket, Prefix, Delimiter: "/" });
    for await (const { Contents = [] } of pages)
      names.push(...Contents.map(({ Key = "" }) => Key.slice(Prefix.length)));
  });
  return names;
}

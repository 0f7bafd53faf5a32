import { ask, s3 } from "./clients";
import type { S3Location } from "./settings";

/** The names of the objects directly under a prefix. None when the bucket doesn't exist. */
export async function listObjects(backend: S3Location, Prefix: string): Promise<string[]> {
  const Bucket = backend.bucket;
  const names: string[] = [];
  await ask(`list s3://${Bucket}/${Prefix}`, async () => {
    const client = await s3(backend);
    let ContinuationToken: string | undefined;
    do {
      const page = await client.listObjectsV2({ Bucket, Prefix, Delimiter: "/", ContinuationToken });
      names.push(...(page.Contents ?? []).map(({ Key = "" }) => Key.slice(Prefix.length)));
      ContinuationToken = page.NextContinuationToken;
    } while (ContinuationToken);
  });
  return names;
}

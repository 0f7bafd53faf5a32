import { NoSuchKey, S3 } from "@aws-sdk/client-s3";
import type { JsonStore } from "../../../mirror/watch/contract";
import { tryParseJson } from "../../../support/try-json";

const s3 = new S3({});

/** JSON documents in one S3 bucket. */
export function jsonBucket(Bucket: string): JsonStore {
  return {
    async read(Key) {
      try {
        const { Body, LastModified } = await s3.getObject({ Bucket, Key });
        const value = tryParseJson((await Body?.transformToString()) ?? "");
        return { value, modified: Number(LastModified) / 1000 };
      } catch (error) {
        if (error instanceof NoSuchKey) return undefined;
        throw error;
      }
    },
    write: (Key, value, CacheControl) =>
      s3.putObject({
        Bucket,
        Key,
        Body: JSON.stringify(value),
        ContentType: "application/json",
        CacheControl,
      }),
    remove: (Key) => s3.deleteObject({ Bucket, Key }),
  };
}

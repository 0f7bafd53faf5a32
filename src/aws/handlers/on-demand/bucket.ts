import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { NoSuchKey, paginateListObjectsV2, S3, S3ServiceException } from "@aws-sdk/client-s3";
import { BYTES } from "../../../mirror/on-demand/limits";
import { BLOB_CACHE_CONTROL, type Store } from "../../../mirror/on-demand/store/store";

/** Another writer came first, is writing just now, or has deleted the object. */
const LOST = [412, 409, 404];
/** S3 moves these to cheaper tiers after 30 and 90 days without a read, and back at the next one, at no charge. */
const TIERED = { StorageClass: "INTELLIGENT_TIERING" } as const;

function ifMissing(error: unknown): undefined {
  if (!(error instanceof NoSuchKey)) throw error;
}

/** The store in one S3 bucket. */
export function bucketStore(Bucket: string): Store {
  const s3 = new S3({ requestHandler: { connectionTimeout: 3000, socketTimeout: 30_000 } });
  return {
    async read(Key) {
      const found = await s3.getObject({ Bucket, Key }).catch(ifMissing);
      return found && { bytes: await buffer(found.Body as Readable), tag: found.ETag ?? "" };
    },
    async write(Key, Body) {
      await s3.putObject({ Bucket, Key, Body });
    },
    async swap(Key, Body, tag) {
      try {
        return (await s3.putObject({ Bucket, Key, Body, ...(tag ? { IfMatch: tag } : { IfNoneMatch: "*" }) }))
          .ETag;
      } catch (error) {
        if (error instanceof S3ServiceException && LOST.includes(error.$metadata.httpStatusCode ?? 0))
          return undefined;
        throw error;
      }
    },
    async openBlob(Key) {
      const found = await s3.getObject({ Bucket, Key }).catch(ifMissing);
      return (
        found && {
          size: found.ContentLength ?? 0,
          md5: (found.ETag ?? "").replaceAll('"', ""),
          type: found.ContentType ?? "",
          encoding: found.ContentEncoding === "gzip" ? "gzip" : undefined,
          stream: found.Body as Readable,
        }
      );
    },
    async writeBlob(Key, body, { type, encoding }) {
      await s3.putObject({
        Bucket,
        Key,
        // The SDK repeats a failed request only if it has the whole body.
        Body: body.size <= BYTES.inline ? await buffer(body.read()) : body.read(),
        ContentLength: body.size,
        // S3 keeps nothing unless it has received exactly what was checked.
        ChecksumSHA256: Buffer.from(body.sha256, "hex").toString("base64"),
        ContentType: type,
        ContentEncoding: encoding,
        CacheControl: BLOB_CACHE_CONTROL,
        ...TIERED,
      });
    },
    async remove(Key) {
      await s3.deleteObject({ Bucket, Key });
    },
    async list(Prefix) {
      const found = [];
      for await (const { Contents = [] } of paginateListObjectsV2({ client: s3 }, { Bucket, Prefix }))
        found.push(...Contents.map(({ Key = "", ETag = "" }) => ({ key: Key, stamp: ETag })));
      return found;
    },
  };
}

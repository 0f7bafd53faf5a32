import {
  DeleteObjectCommand,
  GetObjectCommand,
  NoSuchKey,
  PutObjectCommand,
  S3Client,
} from "@aws-sdk/client-s3";

const s3 = new S3Client({});

/** JSON documents in one S3 bucket. */
export class Bucket {
  constructor(private readonly name: string) {}

  /** `undefined` if there is no such object; its `value` is `undefined` if it isn't JSON. */
  async read(key: string): Promise<{ value: unknown; modified: number } | undefined> {
    try {
      const { Body, LastModified } = await s3.send(new GetObjectCommand({ Bucket: this.name, Key: key }));
      return { value: parse((await Body?.transformToString()) ?? ""), modified: Number(LastModified) / 1000 };
    } catch (error) {
      if (error instanceof NoSuchKey) return undefined;
      throw error;
    }
  }

  async write(key: string, value: unknown, cacheControl?: string): Promise<void> {
    await s3.send(
      new PutObjectCommand({
        Bucket: this.name,
        Key: key,
        Body: JSON.stringify(value),
        ContentType: "application/json",
        CacheControl: cacheControl,
      }),
    );
  }

  async remove(key: string): Promise<void> {
    await s3.send(new DeleteObjectCommand({ Bucket: this.name, Key: key }));
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

import {
  DeleteObjectCommand,
  GetObjectCommand,
  NoSuchKey,
  PutObjectCommand,
  S3Client,
} from "@aws-sdk/client-s3";
import type { JsonStore } from "../../../mirror/watch/contract";

const s3 = new S3Client({});

/** JSON documents in one S3 bucket. */
export class Bucket implements JsonStore {
  constructor(private readonly name: string) {}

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

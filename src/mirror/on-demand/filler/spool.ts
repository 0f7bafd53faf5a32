// Holds a download until it is checked: in memory if it is small, and otherwise in a file.
import { createHash, randomUUID } from "node:crypto";
import { type FileHandle, open, rm } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { BYTES } from "../limits";
import type { Body } from "../store/store";
import { FetchFailure } from "./failure";

const READ_BYTES = 2 ** 18;

export const tooLarge = (limit: number): FetchFailure =>
  new FetchFailure(502, `The upstream's file is larger than the limit of ${limit / 2 ** 20} MiB.`);

async function* chunksOf(file: FileHandle, size: number): AsyncGenerator<Buffer> {
  for (let position = 0; position < size; position += READ_BYTES) {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(READ_BYTES), { position });
    yield buffer.subarray(0, bytesRead);
  }
}

/** The bodies of one job, which last until it is closed. */
export class Spool {
  private readonly files: FileHandle[] = [];

  constructor(private readonly folder: string) {}

  async take(source: AsyncIterable<Uint8Array> | Iterable<Uint8Array>, limit: number): Promise<Body> {
    const [sha256, md5] = [createHash("sha256"), createHash("md5")];
    const chunks: Uint8Array[] = [];
    let file: FileHandle | undefined;
    let size = 0;
    for await (const chunk of source) {
      if ((size += chunk.length) > limit) throw tooLarge(limit);
      sha256.update(chunk);
      md5.update(chunk);
      chunks.push(chunk);
      if (size <= BYTES.inline) continue;
      file ??= await this.newFile();
      for (const each of chunks.splice(0)) await file.writeFile(each);
    }
    const whole = Buffer.concat(chunks);
    return {
      size,
      sha256: sha256.digest("hex"),
      md5: md5.digest("hex"),
      read: () => Readable.from(file ? chunksOf(file, size) : whole, { objectMode: false }),
    };
  }

  async close(): Promise<void> {
    await Promise.all(this.files.splice(0).map((file) => file.close()));
  }

  /** It has no name, so a process that is killed leaves nothing on the disk. */
  private async newFile(): Promise<FileHandle> {
    const path = join(this.folder, randomUUID());
    const file = await open(path, "wx+");
    this.files.push(file);
    await rm(path);
    return file;
  }
}

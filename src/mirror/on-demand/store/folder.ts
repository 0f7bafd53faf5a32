// A folder in the place of S3. Several processes may share it.
import { randomUUID } from "node:crypto";
import { createWriteStream, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { link, mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { sha256 } from "../../../support/hash";
import { withFileLock } from "../../../support/lock";
import { tryParseJson } from "../../../support/try-json";
import { BYTES, SECONDS } from "../limits";
import type { Body, OpenBlob, Served, Store } from "./store";

/** A blob's file starts with what S3 would keep beside it, as JSON padded to this length. */
const HEADER_BYTES = 256;

const unless =
  (code: string) =>
  (error: NodeJS.ErrnoException): undefined => {
    if (error.code !== code) throw error;
  };

export class FolderStore implements Store {
  /** For files that are still being written. It is on the store's own disk, so that they can be renamed. */
  readonly drafts: string;

  constructor(private readonly root: string) {
    this.drafts = join(root, "_drafts");
    mkdirSync(this.drafts, { recursive: true });
    for (const draft of readdirSync(this.drafts).map((name) => join(this.drafts, name))) {
      const changed = statSync(draft, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (changed < Date.now() - SECONDS.fetch * 1000) rmSync(draft, { force: true });
    }
  }

  async read(key: string): Promise<{ bytes: Buffer; tag: string } | undefined> {
    const bytes = await readFile(this.fileOf(key)).catch(unless("ENOENT"));
    return bytes && { bytes, tag: sha256(bytes) };
  }

  async write(key: string, bytes: Buffer): Promise<void> {
    await this.place(key, (draft) => writeFile(draft, bytes), rename);
  }

  async swap(key: string, bytes: Buffer, tag: string | undefined): Promise<string | undefined> {
    const create = (draft: string, file: string): Promise<boolean | undefined> =>
      link(draft, file)
        .then(() => true, unless("EEXIST"))
        .finally(() => rm(draft));
    const replace = (draft: string, file: string): Promise<boolean> =>
      withFileLock(file, async () => {
        const isSame = (await this.read(key))?.tag === tag;
        await (isSame ? rename(draft, file) : rm(draft));
        return isSame;
      });
    const isWritten = await this.place(key, (draft) => writeFile(draft, bytes), tag ? replace : create);
    return isWritten ? sha256(bytes) : undefined;
  }

  /** `range` counts from 0, and includes its end. A blob that a power cut has left short is missing. */
  async openBlob(key: string, range?: { start: number; end: number }): Promise<OpenBlob | undefined> {
    const file = await open(this.fileOf(key)).catch(unless("ENOENT"));
    if (!file) return undefined;
    const { size } = await file.stat();
    const isSmall = !range && size <= BYTES.inline;
    const { buffer: start } = await file.read(Buffer.alloc(isSmall ? size : HEADER_BYTES), { position: 0 });
    const header = tryParseJson(start.toString("utf8", 0, HEADER_BYTES)) as
      Omit<OpenBlob, "stream"> | undefined;
    const isWhole = header?.size === size - HEADER_BYTES;
    if (isSmall || !isWhole) await file.close();
    if (!isWhole) return undefined;
    if (isSmall) return { ...header, stream: Readable.from(start.subarray(HEADER_BYTES)) };
    const bounds = { start: HEADER_BYTES + (range?.start ?? 0), end: HEADER_BYTES + (range?.end ?? size) };
    return { ...header, stream: file.createReadStream(bounds) };
  }

  async writeBlob(key: string, body: Body, served: Served): Promise<void> {
    const { size, md5 } = body;
    const header = Buffer.from(JSON.stringify({ ...served, size, md5 }).padEnd(HEADER_BYTES));
    const write = async (draft: string): Promise<void> => {
      if (size <= BYTES.inline) return writeFile(draft, Buffer.concat([header, await buffer(body.read())]));
      const file = createWriteStream(draft);
      file.write(header);
      return pipeline(body.read(), file);
    };
    await this.place(key, write, rename);
  }

  remove(key: string): Promise<void> {
    return rm(this.fileOf(key), { force: true });
  }

  async list(prefix: string): Promise<{ key: string; stamp: string }[]> {
    const folder = dirname(`${prefix}*`);
    const start = basename(`${prefix}*`).slice(0, -1);
    const names = (await readdir(this.fileOf(folder)).catch(unless("ENOENT"))) ?? [];
    const found = [];
    for (const key of names.filter((name) => name.startsWith(start)).map((name) => `${folder}/${name}`)) {
      const stats = await stat(this.fileOf(key)).catch(unless("ENOENT"));
      if (stats?.isFile()) found.push({ key, stamp: `${stats.ino} ${stats.mtimeMs} ${stats.size}` });
    }
    return found;
  }

  private fileOf(key: string): string {
    return join(this.root, key);
  }

  private async place<T>(
    key: string,
    write: (draft: string) => Promise<void>,
    move: (draft: string, file: string) => Promise<T>,
  ): Promise<T> {
    const [draft, file] = [join(this.drafts, randomUUID()), this.fileOf(key)];
    try {
      await Promise.all([write(draft), mkdir(dirname(file), { recursive: true })]);
      return await move(draft, file);
    } catch (error) {
      await rm(draft, { force: true });
      throw error;
    }
  }
}

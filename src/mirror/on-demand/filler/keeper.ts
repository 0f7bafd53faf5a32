// Puts checked downloads into the store: their bytes, what they claim, and their views.
import { pipeline, Readable } from "node:stream";
import { createGzip, gzipSync } from "node:zlib";
import pLimit from "p-limit";
import type { Content, FileClaim } from "../../kinds/common/protocol";
import { type Viewer, viewName } from "../job";
import { BYTES } from "../limits";
import { routeOf, type Wanted } from "../route";
import type { OnDemandMirror } from "../settings";
import { blobKey, blobsOf, recordKey } from "../store/keys";
import type { FetchEvent } from "../store/notes";
import { type Kept, readRecord, slot } from "../store/record";
import type { Store } from "../store/store";
import { type Claims, tableOf } from "./claims";
import { contentOf, matches } from "./content";
import type { Download } from "./download";
import { FetchFailure } from "./failure";
import type { Spool } from "./spool";

export interface KeeperOptions {
  readonly mirror: OnDemandMirror;
  readonly store: Store;
  readonly claims: Claims;
  readonly spool: Spool;
  readonly report: (outcome: FetchEvent["outcome"], path: string, message: string) => Promise<void>;
}

const AT_ONCE = 16;
/** The CDN adds no header to a blob, so an upstream's page must not be served as one. */
const RAW = { type: "application/octet-stream" };

/** Runs a kind's reader. What it throws means that the index is damaged. */
export async function reading<T>(path: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof FetchFailure || "syscall" in (error as Error)) throw error;
    // A parser's message could quote a private index.
    const reason = (error as Error).constructor === Error ? (error as Error).message : "it is malformed";
    throw new FetchFailure(502, `The upstream's ${path} can't be read: ${reason}.`);
  }
}

export class Keeper {
  /** Of this job, so that nothing is read back or parsed twice. */
  private readonly contents = new Map<string, Content>();

  constructor(private readonly options: KeeperOptions) {}

  /** Keeps all of these or, if one can't be read, none. Gives each as its record will name it. */
  async keep(downloads: readonly Download[]): Promise<Kept[]> {
    const { store, mirror, claims } = this.options;
    const read = [];
    for (const download of downloads) read.push({ ...download, ...(await this.read(download)) });
    for (const { wanted, file, fetched, table } of read) {
      if (!fetched) continue;
      this.contents.set(file.blob, fetched.content);
      const written = store.writeBlob(blobKey(mirror.name, file.blob), fetched.body, RAW);
      const source = wanted.claims;
      const tabled = async (): Promise<void> => {
        if (!source || !table) return;
        await this.dropRepublished(await claims.newsIn(mirror.name, source, table));
        await claims.write(mirror.name, source, table);
      };
      await Promise.all([written, tabled()]);
    }
    return read.map(({ file }) => file);
  }

  /** Gives nothing if the blob has left the store. */
  async contentOf(file: Kept): Promise<Content | undefined> {
    const { store, mirror, spool } = this.options;
    const known = this.contents.get(file.blob);
    if (known) return known;
    const blob = await store.openBlob(blobKey(mirror.name, file.blob));
    return blob && contentOf(await spool.take(blob.stream, BYTES.file), file.url);
  }

  isInHand(file: Kept): boolean {
    return this.contents.has(file.blob);
  }

  /** Makes an index as this viewer gets it. False if it has no such view. */
  async render(wanted: Wanted, file: Kept, index: Content, viewer: Viewer): Promise<boolean> {
    const { store, mirror, spool } = this.options;
    const [view, name] = [wanted.view, viewName(wanted, file, viewer)];
    if (!view || !name) return true;
    const rendered = await reading(wanted.path, () => view.render(index, viewer.base));
    if (rendered === undefined) return false;
    const body = await spool.take(encoded(rendered, viewer.takesGzip), BYTES.file);
    const encoding = viewer.takesGzip ? "gzip" : undefined;
    await store.writeBlob(blobKey(mirror.name, file.blob, name), body, { type: view.type, encoding });
    return true;
  }

  /** Removes an index that was replaced, with its views. */
  async remove({ blob }: Kept): Promise<void> {
    const { store, mirror } = this.options;
    for (const { key } of await store.list(blobsOf(mirror.name, blob))) await store.remove(key);
  }

  private async read({
    wanted,
    file,
    fetched,
  }: Download): Promise<{ file: Kept; table?: Buffer | undefined }> {
    if (!fetched) return { file };
    const { path, claims, view } = wanted;
    const table =
      claims &&
      (await reading(path, () => tableOf(claims, fetched.content)).catch((error: unknown) => {
        // These are the right bytes, and clients may read what we can't.
        if (!fetched.isVouchedFor) throw error;
        return undefined;
      }));
    const isNeeded = await reading(path, async () => (await view?.isNeeded?.(fetched.content)) ?? true);
    return { file: isNeeded ? file : { ...file, needsNoView: true }, table };
  }

  /**
   * Takes each kept file off the record that an index now gives another digest, so that it is fetched again. Done
   * here, a kept file is served with no look at any index. Its bytes stay in the store.
   */
  private async dropRepublished(news: readonly FileClaim[]): Promise<void> {
    const { store, mirror, report } = this.options;
    const check = async (claim: FileClaim): Promise<void> => {
      const { path } = claim;
      const { key, record } = await readRecord(store, recordKey(mirror.name, path), path);
      const file = record.files?.[slot(path)];
      if (!file) return;
      const content = async (): Promise<Content> =>
        (await this.contentOf(file)) ?? contentOf(await this.options.spool.take([], 0), file.url);
      if (await matches(claim, file, content, routeOf(mirror, path))) return;
      for (const each of [recordKey(mirror.name, `${path}.sig`), key]) await store.remove(each);
      await report(
        "surprise",
        path,
        `The upstream has published other bytes under this name. Before: ${file.sha256}.`,
      );
    };
    const limit = pLimit(AT_ONCE);
    await Promise.all(news.map((claim) => limit(() => check(claim))));
  }
}

function encoded(
  rendered: string | AsyncIterable<Uint8Array>,
  asGzip: boolean,
): AsyncIterable<Uint8Array> | Uint8Array[] {
  const plain = typeof rendered === "string" ? [Buffer.from(rendered)] : rendered;
  if (!asGzip) return plain;
  if (typeof rendered === "string" && rendered.length <= BYTES.inline) return [gzipSync(rendered)];
  return pipeline(Readable.from(plain), createGzip(), () => undefined);
}

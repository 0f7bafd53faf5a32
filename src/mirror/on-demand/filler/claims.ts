// What the kept indexes say of files. Each index is read once, into a table of one line a file.
import type { ClaimSource, Content, FileClaim } from "../../kinds/common/protocol";
import { recordKey, recordsOf, tableKey, tablesOf } from "../store/keys";
import type { Store } from "../store/store";

const headerOf = (made: Date): string => `mirrorform claims 1 ${made.toISOString()}\n`;
const HEADER_LENGTH = headerOf(new Date(0)).length;
const LINES_PER_CHUNK = 4096;
/** For the tables of whole repositories, which a process keeps between requests. */
const CACHE_BYTES = 400e6;

const lineOf = ({ path, digest, size, sources }: FileClaim): string =>
  `${JSON.stringify([path, digest, size, sources])}\n`;

function claimOf(line: string): FileClaim {
  const [path, digest, size, sources] = JSON.parse(line) as [
    string,
    string | null,
    number | null,
    string[] | null,
  ];
  return { path, digest: digest ?? undefined, size: size ?? undefined, sources: sources ?? undefined };
}

function* linesOf(table: Buffer): Generator<string> {
  for (let start = HEADER_LENGTH, end; (end = table.indexOf("\n", start)) >= 0; start = end + 1)
    yield table.toString("utf8", start, end);
}

function claimIn(table: Buffer, path: string): FileClaim | undefined {
  const start = table.indexOf(`\n[${JSON.stringify(path)},`) + 1;
  return start > 0 ? claimOf(table.toString("utf8", start, table.indexOf("\n", start))) : undefined;
}

export async function tableOf(source: ClaimSource, index: Content): Promise<Buffer> {
  const chunks = [Buffer.from(headerOf(new Date(Date.now())))];
  const lines: string[] = [];
  for await (const claim of source.read(index))
    if (lines.push(lineOf(claim)) === LINES_PER_CHUNK) chunks.push(Buffer.from(lines.splice(0).join("")));
  return Buffer.concat([...chunks, Buffer.from(lines.join(""))]);
}

/** The tables of a store's mirrors. */
export class Claims {
  private readonly cache = new Map<
    string,
    { stamp: string; table: Promise<Buffer | undefined>; size: number }
  >();

  constructor(private readonly store: Store) {}

  /** The claim in one index's table. */
  async find(mirror: string, source: ClaimSource, path: string): Promise<FileClaim | undefined> {
    const key = tableKey(mirror, source);
    if (source.scope === "repository") return this.search(key, path);
    const table = await this.store.read(key);
    return table && claimIn(table.bytes, path);
  }

  /** The claim in the table of any repository. */
  findAnywhere(mirror: string, path: string): Promise<FileClaim | undefined> {
    return this.search(tablesOf(mirror, "repository"), path);
  }

  /** The claims that are news in `table`, and are or may be of files in the store. */
  async newsIn(mirror: string, source: ClaimSource, table: Buffer): Promise<FileClaim[]> {
    const old = (await this.store.read(tableKey(mirror, source)))?.bytes;
    // A package's files are fetched only by its table, and a repository's may have come before theirs.
    if (!old && source.scope === "package") return [];
    const listed = source.scope === "repository" ? await this.store.list(recordsOf(mirror)) : undefined;
    const records = new Set(listed?.map(({ key }) => key));
    const news = new Set<string>();
    for (const line of linesOf(table))
      if (!listed || records.has(recordKey(mirror, claimOf(line).path))) news.add(line);
    if (old && news.size > 0) for (const line of linesOf(old)) news.delete(line);
    return [...news].map(claimOf);
  }

  write(mirror: string, source: ClaimSource, table: Buffer): Promise<void> {
    return this.store.write(tableKey(mirror, source), table);
  }

  /** Where tables disagree, the newest counts: one that nobody uses any more is never brought up to date. */
  private async search(prefix: string, path: string): Promise<FileClaim | undefined> {
    let newest: { claim?: FileClaim; header: string } = { header: "" };
    for (const { key, stamp } of await this.store.list(prefix)) {
      const table = await this.cached(key, stamp);
      const header = table?.toString("latin1", 0, HEADER_LENGTH) ?? "";
      const claim = table && header > newest.header ? claimIn(table, path) : undefined;
      if (claim) newest = { claim, header };
    }
    return newest.claim;
  }

  private async cached(key: string, stamp: string): Promise<Buffer | undefined> {
    const known = this.cache.get(key);
    if (known?.stamp === stamp) return known.table;
    const entry = { stamp, size: 0, table: this.store.read(key).then((found) => found?.bytes) };
    this.cache.delete(key);
    this.cache.set(key, entry);
    const table = await entry.table.catch((error: unknown) => {
      this.cache.delete(key);
      throw error;
    });
    entry.size = table?.length ?? 0;
    let total = 0;
    for (const [each, { size }] of [...this.cache].reverse())
      if ((total += size) > CACHE_BYTES) this.cache.delete(each);
    return table;
  }
}

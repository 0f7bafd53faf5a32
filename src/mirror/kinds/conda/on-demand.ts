import type { Content, FileClaim, Protocol, View } from "../common/protocol";
import { capture, claimInFirst, escapePath, folderOf, numberOf, sections } from "../common/routing";

const REPODATA = /(^|\/)(current_)?repodata\.json(\.zst)?$/;
const FILE = String.raw`[^"/]{1,255}\.(?:conda|tar\.bz2)`;
const BEFORE_ENTRY = new RegExp(String.raw`(?="${FILE}"\s*:\s*\{)`);
const ENTRY = new RegExp(`^"(${FILE})"`);
/** Where the packages are, if not beside the index. It stands in `info`, at the top. */
const BASE_URL = /("base_url"\s*:\s*)("(?:[^"\\]|\\.)+")/;
const HEAD_BYTES = 65_536;
const ZSTD = { start: Buffer.from("28b52ffd0038", "hex"), block: 131_072 };

async function headOf(index: Content): Promise<Buffer> {
  let head = Buffer.alloc(0);
  for await (const chunk of index.unpacked())
    if ((head = Buffer.concat([head, chunk])).length > HEAD_BYTES) break;
  return head.subarray(0, HEAD_BYTES);
}

async function baseOf(index: Content): Promise<URL | undefined> {
  const [, , link] = BASE_URL.exec((await headOf(index)).toString()) ?? [];
  return link ? new URL((JSON.parse(link) as string).replace(/\/?$/, "/"), index.url) : undefined;
}

async function* claimsOf(index: Content, folder: string): AsyncGenerator<FileClaim> {
  const base = await baseOf(index);
  let last = "";
  for await (last of sections(index, BEFORE_ENTRY)) {
    const file = capture(last, ENTRY);
    if (file === undefined) continue;
    yield {
      path: folder + file,
      digest: capture(last, /"sha256"\s*:\s*"(\w+)"/) ?? capture(last, /"md5"\s*:\s*"(\w+)"/),
      size: numberOf(capture(last, /"size"\s*:\s*(\d+)/)),
      sources: base && [new URL(escapePath(file), base).href],
    };
  }
  if (!last.trimEnd().endsWith("}")) throw new Error("it is cut short");
}

async function* withBase(index: Content, base: string): AsyncGenerator<Uint8Array> {
  const head = await headOf(index);
  const changed = head.toString("latin1").replace(BASE_URL, (_, key: string) => key + JSON.stringify(base));
  yield Buffer.from(changed, "latin1");
  let toSkip = head.length;
  for await (const chunk of index.unpacked()) {
    yield chunk.subarray(toSkip);
    toSkip = Math.max(0, toSkip - chunk.length);
  }
}

/** A zstd frame of uncompressed blocks (RFC 8878). Node 20 can't compress zstd, and the answer travels as gzip. */
async function* asZstd(content: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const header = (size: number, isLast: number): Buffer => {
    const bytes = Buffer.alloc(3);
    bytes.writeUIntLE((size << 3) | isLast, 0, 3);
    return bytes;
  };
  yield ZSTD.start;
  for await (const chunk of content)
    for (let at = 0; at < chunk.length; at += ZSTD.block) {
      const block = chunk.subarray(at, at + ZSTD.block);
      yield Buffer.concat([header(block.length, 0), block]);
    }
  yield header(0, 1);
}

function viewOf(path: string): View {
  const isZstd = path.endsWith(".zst");
  return {
    name: "base",
    type: isZstd ? "application/zstd" : "application/json",
    isNeeded: async (index) => (await baseOf(index)) !== undefined,
    render(index, base) {
      const json = withBase(index, `${base}/${escapePath(folderOf(path))}`);
      return Promise.resolve(isZstd ? asZstd(json) : json);
    },
  };
}

export const protocol: Protocol = {
  remembersMissing: true,
  route(path) {
    const folder = folderOf(path);
    const table = `${folder}repodata.json`;
    if (/\.(conda|tar\.bz2)$/.test(path))
      return { republished: true, claim: (lookup) => claimInFirst(lookup, [`${table}.zst`, table]) };
    // Clients fall back on repodata.json.
    if (/repodata(_shards\.msgpack\.zst|\.jlap)$/.test(path))
      return { refusal: "Shards and patches are not served, since their links can lead past the mirror." };
    if (!REPODATA.test(path)) return undefined;
    const claims = { table, scope: "repository", read: (index: Content) => claimsOf(index, folder) } as const;
    // mamba takes the zstd form for missing if its HEAD ends at an address of another name.
    return {
      answersHead: path.endsWith(".zst"),
      view: viewOf(path),
      claims: path.startsWith(table) ? claims : undefined,
    };
  },
};

import { createHash } from "node:crypto";
import { type InflateRaw, inflateRawSync } from "node:zlib";
import type { Content, FileClaim, Protocol } from "../common/protocol";
import { capture, claimInFirst, field, folderOf, numberOf, sections } from "../common/routing";

const INDEX = "APKINDEX.tar.gz";
/** Room for a package's signature and control parts. */
const HEAD_BYTES = 4e6;
const GZIP = { header: 10, trailer: 8, hasName: 8 };

async function* claimsOf(index: Content, folder: string): AsyncGenerator<FileClaim> {
  for await (const section of sections(index, /\n\n|\0+/)) {
    const entry = `${section}\n`;
    const [name, version] = [field(entry, "P"), field(entry, "V")];
    const checksum = capture(entry, /^C:Q[12](\S+)/m);
    const digest = checksum && Buffer.from(checksum, "base64").toString("hex");
    if (name && version)
      yield { path: `${folder}${name}-${version}.apk`, digest, size: numberOf(field(entry, "S")) };
  }
}

/** The gzip stream at the start of `bytes`: as it is stored, and its content. */
function firstStream(bytes: Buffer): { stored: Buffer; tar: string } {
  const header = bytes.readUInt8(3) & GZIP.hasName ? bytes.indexOf(0, GZIP.header) + 1 : GZIP.header;
  const options = { info: true, maxOutputLength: 4 * HEAD_BYTES };
  const { buffer, engine } = inflateRawSync(bytes.subarray(header), options) as unknown as {
    buffer: Buffer;
    engine: InflateRaw;
  };
  return { stored: bytes.subarray(0, header + engine.bytesWritten + GZIP.trailer), tar: buffer.toString() };
}

/**
 * A package is three gzip streams: signature, control and data. The index has the digest of the second, and that has
 * the digest of the third. Throws if the data doesn't match.
 */
async function controlDigest(file: Content, algorithm: string): Promise<string> {
  let head = Buffer.alloc(0);
  for await (const chunk of file.bytes())
    if ((head = Buffer.concat([head, chunk])).length > HEAD_BYTES) break;
  const first = firstStream(head);
  const start = first.tar.includes(".SIGN.") ? first.stored.length : 0;
  const control = firstStream(head.subarray(start));

  const data = createHash("sha256");
  let toSkip = start + control.stored.length;
  for await (const chunk of file.bytes()) {
    data.update(chunk.subarray(toSkip));
    toSkip = Math.max(0, toSkip - chunk.length);
  }
  if (data.digest("hex") !== capture(control.tar, /^datahash = (\w+)/m)) throw new Error("The data differs.");
  return createHash(algorithm).update(control.stored).digest("hex");
}

export const protocol: Protocol = {
  remembersMissing: true,
  route(path) {
    const folder = folderOf(path);
    if (path.endsWith(".apk"))
      return {
        republished: true,
        claim: (lookup) => claimInFirst(lookup, [folder + INDEX]),
        digestOf: controlDigest,
      };
    if (path !== folder + INDEX) return undefined;
    return { claims: { table: path, scope: "repository", read: (index) => claimsOf(index, folder) } };
  },
};

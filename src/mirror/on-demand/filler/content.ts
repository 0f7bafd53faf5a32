// A body as the kinds read it, and its check against a claim.
import { createHash } from "node:crypto";
import { pipeline, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { Decompress } from "fzstd";
import { XzReadableStream } from "xz-decompress";
import { algorithmOf } from "../../kinds/common/claims";
import type { Content, FileClaim, Route } from "../../kinds/common/protocol";
import { BYTES } from "../limits";
import type { Body } from "../store/store";
import { tooLarge } from "./spool";

type Decoder = (packed: Readable) => AsyncIterable<Uint8Array>;

/** zstd can turn a few bytes into very many at once, so it is fed in small pieces. */
const ZSTD_PIECE = 16_384;

export const gunzip: Decoder = (packed) => pipeline(packed, createGunzip(), () => undefined);

const unxz: Decoder = (packed) =>
  new XzReadableStream(Readable.toWeb(packed) as ReadableStream<Uint8Array>) as AsyncIterable<Uint8Array>;

async function* unzstd(packed: Readable): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  const decoder = new Decompress((chunk) => output.push(chunk));
  for await (const chunk of packed as AsyncIterable<Buffer>)
    for (let at = 0; at < chunk.length; at += ZSTD_PIECE) {
      decoder.push(chunk.subarray(at, at + ZSTD_PIECE));
      yield* output.splice(0);
    }
  decoder.push(new Uint8Array(), true);
  yield* output;
}

/** By what a file starts with: pacman's databases have one name for every compression. */
const DECODERS: readonly (readonly [string, Decoder])[] = [
  ["1f8b", gunzip],
  ["fd377a585a00", unxz],
  ["28b52ffd", unzstd],
];

export async function startOf(body: Body): Promise<Buffer> {
  for await (const chunk of body.read()) return chunk as Buffer;
  return Buffer.alloc(0);
}

async function* unpacked(body: Body): AsyncGenerator<Buffer> {
  const start = (await startOf(body)).toString("hex", 0, 6);
  const decode = DECODERS.find(([magic]) => start.startsWith(magic))?.[1];
  let size = 0;
  for await (const chunk of decode?.(body.read()) ?? (body.read() as AsyncIterable<Buffer>)) {
    if ((size += chunk.length) > BYTES.unpackedIndex) throw tooLarge(BYTES.unpackedIndex);
    yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
  }
}

export function contentOf(body: Body, url: string): Content {
  const text = async (): Promise<string> => {
    if (body.size > BYTES.parsedIndex) throw tooLarge(BYTES.parsedIndex);
    return new TextDecoder().decode(await buffer(body.read()));
  };
  let parsed: Promise<unknown> | undefined;
  return {
    url: new URL(url),
    bytes: () => body.read(),
    unpacked: () => unpacked(body),
    text,
    json: () => (parsed ??= text().then((json): unknown => JSON.parse(json))),
  };
}

async function digestOfWhole(content: Content, algorithm: string): Promise<string> {
  const hash = createHash(algorithm);
  for await (const chunk of content.bytes()) hash.update(chunk);
  return hash.digest("hex");
}

/** Whether a file is what the claim says. A digest of no known algorithm matches nothing. */
export async function matches(
  { size, digest }: FileClaim,
  body: Pick<Body, "size" | "sha256" | "md5">,
  content: () => Promise<Content> | Content,
  { digestOf }: Route,
): Promise<boolean> {
  if (size !== undefined && size !== body.size) return false;
  if (digest === undefined) return true;
  const algorithm = algorithmOf(digest);
  if (algorithm === undefined) return false;
  const expected = digest.toLowerCase();
  if (digestOf) return (await digestOf(await content(), algorithm).catch(() => undefined)) === expected;
  if (algorithm === "sha256" || algorithm === "md5") return body[algorithm] === expected;
  return (await digestOfWhole(await content(), algorithm)) === expected;
}

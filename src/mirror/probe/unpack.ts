import { createGunzip } from "node:zlib";
import { Decompress } from "fzstd";
import { XzReadableStream } from "xz-decompress";
import { type Download, MIB, Unknown } from "../kinds/common/probing";

const ENOUGH = MIB;
const MAX_ZSTD_WINDOW = 128 * MIB;
const ZSTD_MAGIC = Buffer.from("28b52ffd", "hex");

/** Takes output, and says whether it wants more. */
type Sink = (chunk: Uint8Array) => boolean;
type Decoder = (input: Buffer, sink: Sink) => Promise<void> | void;

async function gzip(input: Buffer, sink: Sink): Promise<void> {
  for await (const chunk of createGunzip().end(input)) if (!sink(chunk as Buffer)) return;
}

/** Stops by failing the input: cancelling the decoder during a read frees memory that all decoders share. */
async function xz(input: Buffer, sink: Sink): Promise<void> {
  let rest = input;
  let isWanted = true;
  const source = new ReadableStream<Uint8Array>(
    {
      pull(controller): void {
        if (!isWanted) controller.error(new Error("Enough output."));
        // Only this lets the decoder finish, and so tell an empty file from a damaged one.
        else if (rest.length === 0) controller.close();
        else controller.enqueue(rest.subarray(0, 1024));
        rest = rest.subarray(1024);
      },
    },
    { highWaterMark: 0 },
  );
  const output = new XzReadableStream(source) as AsyncIterable<Uint8Array>;
  for await (const chunk of output) isWanted &&= sink(chunk);
}

/** What the decoder would allocate for a frame (RFC 8878, section 3.1.1.1). */
function zstdWindow(frame: Buffer): number {
  const flags = frame.readUInt8(4);
  if ((flags & 0x20) === 0) {
    const descriptor = frame.readUInt8(5);
    return 2 ** (10 + (descriptor >> 3)) * (1 + (descriptor & 7) / 8);
  }
  const sizeAt = 5 + ((1 << (flags & 3)) >> 1);
  return frame.readUIntLE(sizeAt, Math.min(1 << (flags >> 6), 6));
}

/** Reads the first frame only, since each can ask for a window of its own. */
function zstd(input: Buffer, sink: Sink): void {
  if (zstdWindow(input) > MAX_ZSTD_WINDOW) throw new Error("The window is too large.");
  const next = input.indexOf(ZSTD_MAGIC, ZSTD_MAGIC.length);
  new Decompress((chunk) => {
    // The decoder has no other way to stop.
    if (!sink(chunk)) throw new Error("Enough output.");
  }).push(next < 0 ? input : input.subarray(0, next), next >= 0 || input.length < ENOUGH);
}

const DECODERS: readonly (readonly [Buffer, Decoder])[] = [
  [Buffer.from("1f8b", "hex"), gzip],
  [Buffer.from("fd377a585a00", "hex"), xz],
  [ZSTD_MAGIC, zstd],
];

/** The first mebibyte of a file's content, whether it is plain, gzip, xz or zstd. */
export async function unpack({ start, url }: Download): Promise<string> {
  const decode = DECODERS.find(([magic]) => magic.equals(start.subarray(0, magic.length)))?.[1];
  if (!decode) return start.toString("latin1");
  let text = "";
  try {
    await decode(start, (chunk) => {
      text += Buffer.from(chunk.subarray(0, ENOUGH - text.length)).toString("latin1");
      return text.length < ENOUGH;
    });
  } catch {
    // Input that was cut short ends in an error, after the entries that are wanted.
    if (text === "") throw new Unknown(`${url.pathname} could not be decompressed.`);
  }
  return text;
}

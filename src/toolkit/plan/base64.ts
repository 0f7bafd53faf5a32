import { isUtf8 } from "node:buffer";
import { gunzipSync } from "node:zlib";

export const MAX_DECODED_BYTES = 2 ** 20;

export interface Decoded {
  readonly text: string;
  /** What was undone to get the text, outermost first. */
  readonly encodings: readonly string[];
}

/** The text inside base64, gzipped or not, as user data travels. Nothing for any other string. */
export function fromBase64(raw: string): Decoded | undefined {
  const bytes = Buffer.from(raw, "base64");
  if (raw === "" || bytes.toString("base64") !== raw) return undefined;
  const unzipped = fromGzip(bytes, MAX_DECODED_BYTES);
  const plain = unzipped ?? bytes;
  if (!isUtf8(plain)) return undefined;
  return { text: plain.toString(), encodings: unzipped ? ["base64", "gzip"] : ["base64"] };
}

/** Nothing for bytes that are not gzip, are damaged, or unpack to more than the limit. */
export function fromGzip(bytes: Buffer, limit: number): Buffer | undefined {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return undefined;
  try {
    return gunzipSync(bytes, { maxOutputLength: limit });
  } catch {
    return undefined;
  }
}

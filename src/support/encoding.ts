import { getBOMEncoding } from "whatwg-encoding";
import { UserError } from "./errors";

interface DecodeOptions {
  /** Without it, what the byte order mark says, or else UTF-8. */
  readonly encoding?: string;
  /** With `false`, invalid bytes become U+FFFD, and the caller refuses that wherever it matters. */
  readonly fatal?: boolean;
}

/** The text of a user's file, with no byte order mark and with Unix line ends. */
export function decodeText(bytes: Uint8Array, file: string, options: DecodeOptions = {}): string {
  const { encoding = getBOMEncoding(bytes) ?? "UTF-8", fatal = true } = options;
  const message = `This is not ${options.encoding ?? "UTF-8 or UTF-16"} text.`;
  const refusal = { message, fix: "Save it as UTF-8.", at: { file } };
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal }).decode(bytes);
  } catch {
    throw new UserError("invalid-file", refusal);
  }
  if (!text.includes("\0")) return text.replace(/\r\n?/g, "\n");
  throw new UserError("invalid-file", {
    ...refusal,
    message: "This file holds NUL characters, so it is binary, or UTF-16 with no byte order mark.",
  });
}

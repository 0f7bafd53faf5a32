import { closeSync, openSync, readSync } from "node:fs";
import { UserError } from "../../support/errors";
import { LIMITS } from "./limits";

const SITE_FILE = "site file";

/** The text of a file in UTF-8 or UTF-16, with no byte order mark and with Unix line ends. Errors call it `noun`. */
export function readText(file: string, noun = SITE_FILE): string {
  const bytes = readStart(file, noun, LIMITS.bytes + 1);
  if (bytes.length > LIMITS.bytes) {
    throw new UserError({
      message: `The file is larger than the limit of ${LIMITS.bytes} bytes.`,
      fix: `Check that this is the ${noun}.`,
      at: { file },
    });
  }
  return decodeText(bytes, file);
}

export function decodeText(bytes: Buffer, file: string): string {
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r\n?/g, "\n");
  // The decoder marks what it cannot read. A comment may hold such bytes; `text` values refuse them.
  if (text.includes("\0")) {
    throw new UserError({
      message: "This is not UTF-8 or UTF-16 text.",
      fix: "Save it as UTF-8.",
      at: { file },
    });
  }
  return text;
}

/** As in the YAML specification: by the byte order mark, or else by the zero byte of an ASCII first character. */
function encodingOf([first, second]: Buffer): string {
  if ((first === 0xfe && second === 0xff) || first === 0) return "utf-16be";
  if ((first === 0xff && second === 0xfe) || second === 0) return "utf-16le";
  return "utf-8";
}

// Pipes and devices have no size to ask for, so the read itself is bounded.
function readStart(file: string, noun: string, limit: number): Buffer {
  const buffer = Buffer.allocUnsafe(limit);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    let length = 0;
    for (let read = -1; read !== 0 && length < limit; length += read) {
      read = readSync(descriptor, buffer, length, limit - length, null);
    }
    return buffer.subarray(0, length);
  } catch (error) {
    const { code = "unknown error" } = error as NodeJS.ErrnoException;
    const reasons: Record<string, string> = {
      ENOENT: "There is no such file.",
      EISDIR: `This is a folder, not a ${noun}.`,
      EACCES: "You have no permission to read this file.",
    };
    throw new UserError({
      message: reasons[code] ?? `The file cannot be read (${code}).`,
      fix: `Give the path of a readable ${noun}${noun === SITE_FILE ? ", or start one with mirrorform init" : ""}.`,
      at: { file },
    });
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

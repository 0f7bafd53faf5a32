// A rescued state as it may leave a CI runner. Its key is in the receipt, which only the state's readers can read.
import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { UserError } from "../../../support/errors";

const CIPHER = "aes-256-gcm";
const HEADER = Buffer.from("mirrorform sealed state 1\n");
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export const newKey = (): string => randomBytes(32).toString("base64");

export function seal(text: string, key: string): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, Buffer.from(key, "base64"), nonce);
  return Buffer.concat([HEADER, nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
}

export function unseal(file: string, content: Buffer, key = ""): string {
  const start = HEADER.length + NONCE_BYTES;
  try {
    const decipher = createDecipheriv(
      CIPHER,
      Buffer.from(key, "base64"),
      content.subarray(HEADER.length, start),
    );
    decipher.setAuthTag(content.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(content.subarray(start, -TAG_BYTES)), decipher.final()]).toString();
  } catch {
    throw new UserError("invalid-file", {
      message: `${file} is damaged, or the key in the stack's receipt is not the one that it was sealed with.`,
      fix: "Download it again, or restore the version of the receipt from the time of that run.",
    });
  }
}

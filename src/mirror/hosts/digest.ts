import { sha256 } from "../../support/hash";

/** 48 bits of SHA-256, in hexadecimal. */
export function digest(value: unknown): string {
  return sha256(JSON.stringify(value)).slice(0, 12);
}

import { hash } from "node:crypto";

/** 48 bits of SHA-256, in hexadecimal. */
export function digest(value: unknown): string {
  return hash("sha256", JSON.stringify(value)).slice(0, 12);
}

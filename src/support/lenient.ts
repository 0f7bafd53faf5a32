// Reads for which a damaged or missing input is an answer, and no error.
import { type Dirent, readdirSync } from "node:fs";

/** Returns the value of a JSON text, or nothing if it has none. A parser's message could quote a secret. */
export function tryParseJson(text = ""): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Returns a folder's entries, or none if it is missing or may not be listed. */
export function tryListFolder(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

// The two objects of a host's prefix that are not configuration. `userdata/lib/manifest.py` reads both.
import { jsonText } from "../../support/json-text";

export const MANIFEST = "manifest.json";

/** A zip of the host's programs. Python runs it, to check the set that it came with and unpack itself. */
export const CODE = "code.zip";

/** Returns the manifest by which a host knows that every file is uploaded, from each one's SHA-256 in hexadecimal. */
export function manifestOf(checksums: Readonly<Record<string, string>>): string {
  return jsonText({ version: 2, files: checksums });
}

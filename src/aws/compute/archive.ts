import { existsSync, readFileSync } from "node:fs";
import { zipSync } from "fflate";
import { UserError } from "../../support/errors";
import { packagePath } from "../../support/package";

/** A zip of these files: the same bytes on every machine, so that a plan shows a change only when there is one. */
export function zipOf(files: Readonly<Record<string, string | Buffer>>): Uint8Array {
  return zipSync(
    Object.fromEntries(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)])),
    // Zip keeps local time, so a local date is the same in every zone. The rest means Unix, readable by all.
    { level: 0, mtime: new Date(2000, 0, 1, 12), os: 3, attrs: 0o100644 * 2 ** 16 },
  );
}

/** A bundled handler as Lambda takes it. It holds only code, and so is the same for every stage. */
export function archive(handler: string): Uint8Array {
  const bundle = packagePath("dist", "handlers", handler, "index.js");
  if (!existsSync(bundle)) {
    throw new UserError("invalid-file", { message: `${bundle} is missing.`, fix: "Run `npm run build`." });
  }
  return zipOf({ "index.js": readFileSync(bundle) });
}

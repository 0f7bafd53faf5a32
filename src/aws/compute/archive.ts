import { existsSync, readFileSync } from "node:fs";
import { zipSync } from "fflate";
import { UserError } from "../../support/errors";
import { packagePath } from "../../support/package";

/** A bundled handler as Lambda takes it: the same bytes on every machine, so that a plan shows a change only when there is one. */
export function archive(handler: string, files: Readonly<Record<string, Buffer>> = {}): Uint8Array {
  const bundle = packagePath("dist", "handlers", handler, "index.js");
  if (!existsSync(bundle)) {
    throw new UserError("invalid-file", { message: `${bundle} is missing.`, fix: "Run `npm run build`." });
  }
  return zipSync(
    { "index.js": readFileSync(bundle), ...files },
    // Zip keeps local time, so a local date is the same in every zone. The rest means Unix, readable by all.
    { level: 0, mtime: new Date(2000, 0, 1, 12), os: 3, attrs: 0o100644 * 2 ** 16 },
  );
}

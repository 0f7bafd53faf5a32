// Tells a command which site files its project's app has loaded: an app need not heed MIRRORFORM_SITE.
import { appendFileSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withScratch } from "../../support/scratch";

const LIST = "MIRRORFORM_SITES_READ";

/** In an app that a command runs, adds the file to that command's list. */
export function noteRead(file: string): void {
  const list = process.env[LIST];
  if (list) appendFileSync(list, `${realpathSync(file)}\0`);
}

/** The real paths of the site files that a process loads, which `run` starts with these variables. */
export function sitesReadBy(run: (env: Record<string, string>) => Promise<void>): Promise<string[]> {
  return withScratch(async (scratch) => {
    const list = join(scratch, "sites");
    writeFileSync(list, "");
    await run({ [LIST]: list });
    return readFileSync(list, "utf8").split("\0").slice(0, -1);
  });
}

import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { packagePath } from "../../../src/support/package";
import { readJson } from "../../../src/support/json";
import { CLI } from "../../helpers/run";

/** What `npm install` would leave, with no registry: links to this checkout's copy of each declared package. */
export function linkDependencies(project: string) {
  const manifest = readJson(join(project, "package.json"));
  const link = (target: string, name: string) => {
    mkdirSync(dirname(join(project, "node_modules", name)), { recursive: true });
    symlinkSync(target, join(project, "node_modules", name));
  };
  for (const [name] of ["dependencies", "devDependencies"].flatMap((key) => manifest.get(key)?.entries ?? []))
    link(name === "mirrorform" ? packagePath() : packagePath("node_modules", name), name);
  link(CLI, ".bin/mirrorform");
  link(packagePath("node_modules/.bin/cdktf"), ".bin/cdktf");
}

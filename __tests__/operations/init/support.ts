import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "yaml";
import { initProject } from "../../../src/operations/init";
import { readJson } from "../../../src/support/json";
import { packagePath } from "../../../src/support/package";
import { folderWith } from "../../helpers/folders";
import { CLI, succeed } from "../../helpers/run";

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

export const HERE = { account: "123456789012", region: "us-east-1" };
export const CHINA = {
  account: "210987654321",
  region: "cn-north-1",
  domain: { name: "m.example.cn", zone: "example.cn", iamCertificateId: "ASCAEXAMPLEEXAMPLE123" },
};

/** Runs the `git` commands in a new folder, and then init with a workflow. */
export async function generate(stages, { name = "example", folder = ".", git = [] } = {}) {
  const root = folderWith({
    [join(folder, "site.yaml")]: JSON.stringify({ name, mirrors: ["alpine"], stages }),
  });
  for (const args of git) await succeed(["git", ...args], { cwd: root });
  await initProject(join(root, folder), { answers: {}, workflow: true });
  const file = join(root, `.github/workflows/mirrorform-${name}.yml`);
  const text = readFileSync(file, "utf8");
  return { root, file, text, workflow: parse(text, { maxAliasCount: -1 }) };
}

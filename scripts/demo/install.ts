// Has real npm install a package through the deployed mirror, with its upstream and without.
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import colors from "picocolors";
import { create } from "tar";
import { type LocalServer, serve, textReply } from "../../src/sandbox/edge/http";
import type { Sandbox } from "../../src/sandbox/sandbox";
import { run, say } from "./run";

const PACKAGE = { name: "hello-mirror", version: "1.0.0" };
const TARBALL = `/${PACKAGE.name}/-/${PACKAGE.name}-${PACKAGE.version}.tgz`;

/** An npm registry on loopback, with one package. */
export async function startRegistry(scratch: string): Promise<LocalServer> {
  mkdirSync(join(scratch, "package"));
  writeFileSync(join(scratch, "package/package.json"), JSON.stringify(PACKAGE));
  writeFileSync(join(scratch, "package/index.js"), 'module.exports = "Hello from the mirror.";\n');
  const tarball = await buffer(create({ gzip: true, cwd: scratch }, ["package"]));
  const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;

  return serve(({ url, headers }) => {
    say(colors.dim(`  the upstream is asked for ${url}`));
    const versions = {
      [PACKAGE.version]: { ...PACKAGE, dist: { integrity, tarball: `http://${headers.host}${TARBALL}` } },
    };
    const packument = Buffer.from(
      JSON.stringify({ ...PACKAGE, "dist-tags": { latest: PACKAGE.version }, versions }),
    );
    const body = url === TARBALL ? tarball : url === `/${PACKAGE.name}` ? packument : undefined;
    return Promise.resolve(body ? { status: 200, headers: {}, body } : textReply(404, "Not found."));
  });
}

/** Into a new project, with an empty cache and none of the user's settings. */
export async function install(scratch: string, { env }: Sandbox): Promise<void> {
  const project = mkdtempSync(join(scratch, "project-"));
  const own = { PATH: env.PATH ?? "", HOME: project };
  const registry = `${env.MIRRORFORM_URL}/npm/`;
  say(colors.bold(`npm install ${PACKAGE.name} --registry ${registry}`));
  const quiet = ["--no-audit", "--no-fund", "--no-update-notifier"];
  await run(["npm", "install", PACKAGE.name, "--registry", registry, "--prefix", project, ...quiet], own);
  const installed = JSON.stringify(join(project, "node_modules", PACKAGE.name));
  say(
    `  ${colors.green((await run([process.execPath, "--print", `require(${installed})`], own)).join(" "))}`,
  );
}

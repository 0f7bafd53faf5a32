import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, resolve } from "node:path";
import { askGit } from "../../support/git";
import { readJson } from "../../support/json";
import { packagePath } from "../../support/package";
import { isOlder } from "../../support/versions";
import { INSTALL_TERRAFORM, terraformProgram } from "../../toolkit/terraform/run";
import { requireTerraform } from "../../toolkit/terraform/version";
import { toolStatus } from "../../sandbox/toolchain/tools";
import { type Check, check, failed, ok, type Verdict, warning } from "./check";

/** The first with `fetch --no-write-fetch-head`. */
const OLDEST_GIT = "2.29";
/** cdktf-cli's node-pty is prebuilt for no later one. */
const NEWEST_NODE_OF_CDKTF = 22;

export async function checkPrograms(): Promise<Check[]> {
  const checks = await Promise.all([
    // An older Node doesn't get this far.
    check("node", () => ok(process.versions.node)),
    check("terraform", terraform),
    check("cdktf", cdktf),
    check("git", git),
    check("sandbox", sandbox),
  ]);
  return checks.flat();
}

async function terraform(): Promise<Verdict> {
  const found = await requireTerraform();
  return found ? ok(found) : failed(`${terraformProgram()} version gave no version.`, INSTALL_TERRAFORM);
}

function cdktf(): Verdict {
  // An app imports its own project's copy. A site alone is built with ours.
  const isApp = existsSync("cdktf.json") && existsSync("package.json");
  const manifest = isApp ? resolve("package.json") : packagePath("package.json");
  const library = installedVersion("cdktf", manifest) ?? installedVersion("cdktn", manifest);
  if (library === undefined) return failed("It is not installed in this project.", "Run npm install.");
  if (parseInt(process.versions.node, 10) <= NEWEST_NODE_OF_CDKTF) return ok(library);
  return warning(
    `${library}, but the cdktf command doesn't start on Node ${process.versions.node}. mirrorform's own commands do.`,
    `Use Node ${NEWEST_NODE_OF_CDKTF} for npx cdktf.`,
  );
}

function installedVersion(name: string, manifest: string): string | undefined {
  const folders = createRequire(manifest).resolve.paths(name) ?? [];
  const file = folders.map((folder) => resolve(folder, name, "package.json")).find(existsSync);
  return file && readJson(file).get("version")?.string;
}

async function git(): Promise<Verdict> {
  const printed = await askGit(["--version"], { timeout: 10_000 });
  const version = /\d+\.\d+\.\d+/.exec(printed)?.[0];
  if (version && !isOlder(version, OLDEST_GIT)) return ok(version);
  return warning(
    version ? `${version} is too old.` : "It was not found.",
    `Install git ${OLDEST_GIT} or later, to use blueprints and modules from git.`,
  );
}

function sandbox(): Verdict {
  const { absent, installer, missing } = toolStatus(["terraform", "emulator"]);
  if (missing.length > 0) {
    return warning(
      `It lacks ${missing.join(" and ")}.`,
      "Install micromamba, mamba or conda, through which the sandbox gets its programs.",
    );
  }
  return installer && absent.length > 0
    ? ok(`Its first start will install its programs with ${basename(installer)}.`)
    : ok("Its programs are installed.");
}

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "yaml";
import { packagePath } from "../../src/support/package";
import { ensureTools } from "../../src/sandbox/toolchain/tools";
import { fixture, folderWith } from "../helpers/folders";
import { CLI, run, succeed } from "../helpers/run";
import { synth } from "../helpers/stacks";

const CONFIG = packagePath(".checkov.yaml");
const SITES = { example: packagePath("site.yaml"), china: fixture("sites/china.yaml") };
const exported = folderWith();

/** Checkov reads a .checkov.yaml in its working folder or the home folder, and asks for its latest version. */
async function checkov(...args: string[]) {
  const cwd = folderWith();
  const env = {
    ...process.env,
    ...(await ensureTools(["checkov"])),
    HOME: cwd,
    CKV_SKIP_PACKAGE_UPDATE_CHECK: "true",
  };
  const command = ["checkov", "--directory", exported, "--output", "json", ...args];
  const { status, stdout, stderr } = await run(command, { cwd, env });
  if (!stdout) throw new Error(`Checkov exited ${status}:\n${stderr}`);
  return { status, ...JSON.parse(stdout) };
}

let configured, unfiltered;
beforeAll(async () => {
  for (const [site, file] of Object.entries(SITES)) {
    for (const [name, stack] of Object.entries(await synth(file))) {
      if (!name.includes("prod")) continue;
      const folder = `${site}-${name}`;
      await succeed([process.execPath, CLI, "hcl", "export", stack.folder, "--out", join(exported, folder)]);
    }
  }
  [configured, unfiltered] = await Promise.all([
    checkov("--config-file", CONFIG),
    checkov("--skip-download", "--framework", "terraform"),
  ]);
});

test("Checkov finds nothing but the listed checks in a stage with a domain, in either partition", () => {
  const findings = configured.results.failed_checks.map(
    ({ check_id, check_name, file_path, resource }) => `${check_id} ${file_path} ${resource}: ${check_name}`,
  );
  expect(findings).toEqual([]);
  expect(configured.summary).toMatchObject({ parsing_errors: 0, skipped: 0 });
  expect(configured.status).toBe(0);
});

test("every listed check still fires", () => {
  const fired = new Set(unfiltered.results.failed_checks.map(({ check_id }) => check_id));
  const listed = parse(readFileSync(CONFIG, "utf8"))["skip-check"];
  expect(listed.filter((check) => !fired.has(check))).toEqual([]);
});

test("Checkov judged resources in every stack and in every module", () => {
  const { passed_checks, failed_checks } = unfiltered.results;
  const judged = [...passed_checks, ...failed_checks].filter(({ resource }) => /(^|\.)aws_/.test(resource));
  const folders = readdirSync(exported, { recursive: true, encoding: "utf8" })
    .filter(
      (file) => file.endsWith(".tf") && /^resource "aws_/m.test(readFileSync(join(exported, file), "utf8")),
    )
    .map((file) => `/${dirname(file)}`);
  expect(folders).toEqual(expect.arrayContaining(["/example-prod-insight", "/china-prod-delivery"]));
  expect(folders).toContain("/example-prod-storage/modules/private-bucket");
  const seen = new Set(judged.map(({ file_path }) => dirname(file_path)));
  expect(folders.filter((folder) => !seen.has(folder))).toEqual([]);
});

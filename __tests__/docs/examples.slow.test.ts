import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { isMap, parseDocument, stringify } from "yaml";
import { packagePath } from "../../src/support/package";
import { loadSite } from "../../src/mirror/site/load";
import { folderWith } from "../helpers/folders";
import { mirrorform, succeed } from "../helpers/run";
import { BLOCKS, blocksIn, printed } from "./pages";
import { runAsPrinted } from "./shell";

/** The blocks that nothing checks, by place and language, with the reason. */
const UNCHECKED = {
  "docs/architecture.md#architecture mermaid": "a drawing",
  "docs/architecture.md#the-code mermaid": "a drawing",
  "docs/blueprints.md#updating text": "sample output",
  "docs/blueprints.md#where-a-value-came-from text": "sample output",
  "docs/costs.md#in-the-plan-report text": "sample output",
  "docs/costs.md#new-mirrors text": "sample output",
  "docs/hcl-bind.md#pins text": "sample output",
  "docs/monitoring.md#access-logs sql": "the emulator runs no query",
  "docs/monitoring.md#messages text": "sample output",
  "docs/on-demand.md#the-store mermaid": "a drawing",
  "docs/operations.md#drift text": "sample output",
  "docs/review.md#renames text": "sample output",
  "docs/review.md#the-changes text": "sample output",
  "docs/review.md#the-guard-on-data text": "sample output",
  "docs/review.md#the-verdict text": "sample output",
  "docs/server.md#tokens text": "its tokens are placeholders",
};

test("every block is in a language that is checked, or is listed with a reason", () => {
  const others = BLOCKS.filter(({ language }) => !["sh", "ts", "yaml", "hcl", "rego"].includes(language));
  expect(others.map(({ at, language }) => `${at} ${language}`).sort()).toEqual(Object.keys(UNCHECKED).sort());
});

const FIREWALL = `
variable "rule_sets" { type = map(list(object({ from_port = number }))) }
resource "aws_security_group" "this" {}
output "group_id" { value = aws_security_group.this.id }
`;

test("every TypeScript block type-checks against the package's source", async () => {
  const blocks = blocksIn("ts").map(({ at, code }, index) => [`${at.replace(/\W/g, "-")}-${index}.ts`, code]);
  // This one fails if the package's types have decayed to `any`.
  blocks.push(["wrong.ts", 'import { loadSite } from "mirrorform";\n// @ts-expect-error\nloadSite(1);']);
  const cwd = folderWith({ ...Object.fromEntries(blocks), "modules/firewall/main.tf": FIREWALL });
  symlinkSync(packagePath("node_modules"), join(cwd, "node_modules"));
  await runAsPrinted(printed("docs/hcl-bind.md#typed-bindings-for-hcl-modules")[0], { cwd });

  const { config } = ts.readConfigFile(packagePath("tsconfig.json"), (path) => ts.sys.readFile(path));
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, packagePath());
  const files = blocks.map(([name]) => join(cwd, name));
  const program = ts.createProgram(files, {
    ...options,
    moduleDetection: ts.ModuleDetectionKind.Force,
    typeRoots: [packagePath("node_modules/@types")],
    paths: { mirrorform: [packagePath("src/index.ts")] },
  });
  const errors = files
    .map((file) => program.getSourceFile(file))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]);
  expect(ts.formatDiagnostics(errors, ts.createCompilerHost(options))).toBe("");
});

const SMALL_SITE = {
  name: "example",
  account: "123456789012",
  region: "eu-central-1",
  mirrors: ["debian"],
  stages: { dev: null, prod: null },
};

/** What the examples name beside the site file. */
const FILES = {
  "addresses/main.tf": 'variable "prefix" {}\nvariable "cache_url" { default = null }\n',
  "logo.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
  "news/2026-01-31-title.md": "# Title\n",
  "sync-gems.sh": "#!/bin/sh\n",
};

/** A site file of the block as it is printed, and what it lacks of a small site. */
function siteFrom(code: string, files = {}) {
  const { contents } = parseDocument(code);
  const lacking = Object.entries(SMALL_SITE).filter(([key]) => !(isMap(contents) && contents.has(key)));
  const rest = lacking.length > 0 ? stringify(Object.fromEntries(lacking)) : "";
  return join(folderWith({ ...FILES, ...files, "site.yaml": code + rest }), "site.yaml");
}

/** No example comes with a lock file. */
const warningsOf = ({ warnings }) => warnings.filter(({ fix }) => !fix?.startsWith("Run mirrorform pin"));

const BLUEPRINTS = "docs/blueprints.md#blueprints";

test.each(blocksIn("yaml").filter(({ at }) => at !== BLUEPRINTS))("the site at $at loads", ({ code }) => {
  expect(warningsOf(loadSite(siteFrom(code)))).toEqual([]);
});

// Loading reads no module.
test.each(blocksIn("yaml").filter(({ code }) => /^apps:/m.test(code)))(
  "the apps at $at fit their modules",
  async ({ code }) => {
    const checked = await mirrorform(["check", "--site", siteFrom(code), "--stage", "prod"]);
    expect(checked).toMatchObject({ status: 0, stderr: expect.not.stringContaining("error") });
  },
);

test("the site on the page about blueprints extends the blueprint above it", () => {
  const [blueprint, site] = printed(BLUEPRINTS, "yaml");
  const cwd = folderWith({ "blueprint.yaml": blueprint });
  writeFileSync(join(cwd, "site.yaml"), site.replace(/git::\S+/, "./blueprint.yaml"));
  const loaded = loadSite(join(cwd, "site.yaml"));
  expect(warningsOf(loaded)).toEqual([]);
  expect(loaded).toMatchObject({
    stages: [
      { mirrors: [{ name: "debian", every: 7200 }, { name: "debian-security" }], servers: { max: 12 } },
    ],
  });
});

test("the policy page's plugin and Rego run, and the Rego finds logs that are kept too briefly", async () => {
  const [[plugin], [rego, ...unchecked]] = [
    printed("docs/policy.md#your-own-in-typescript", "ts"),
    blocksIn("rego"),
  ];
  expect(unchecked).toEqual([]);
  const site = siteFrom("logs: { keep: 7d }\npolicy: { plugins: [own.ts], rego: rego }\n", {
    "own.ts": plugin,
    "rego/logs.rego": rego.code,
  });
  const { status, stdout, stderr } = await mirrorform(["check", "--site", site, "--stage", "dev"]);
  expect(stdout + stderr).toContain("Keep logs for a month.");
  expect(status).toBe(1);
});

test("every HCL block is valid and formatted", async () => {
  const blocks = blocksIn("hcl").map(({ at, code }, index) => [
    `${at.replace(/\W/g, "-")}-${index}.tf`,
    code,
  ]);
  await succeed(["terraform", "fmt", "-check", "-diff"], { cwd: folderWith(Object.fromEntries(blocks)) });
});

test("the page on costs has the figures that its site gives", async () => {
  const [code] = printed("docs/costs.md#costs", "yaml");
  const { stdout } = await mirrorform([
    "cost",
    "--site",
    siteFrom(`${code}region: us-east-1\n`),
    "--stage",
    "prod",
  ]);
  const figures = readFileSync(packagePath("docs/costs.md"), "utf8")
    .split("\n## ")[0]
    .match(/\$[\d,.]+(?= \|)/g);
  expect(figures.filter((figure) => !stdout.includes(figure))).toEqual([]);
});

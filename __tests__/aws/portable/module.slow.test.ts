// A mirror's module, as far as can be seen without deploying it.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { packagePath } from "../../../src/support/package";
import { filesIn, folderWith } from "../../helpers/folders";
import { mirrorform, run, succeed } from "../../helpers/run";

const account = "210987654321";
const site = (settings: object, stage = {}) =>
  stringify({
    name: "origin",
    access: "public",
    mirrors: { npm: null },
    ...settings,
    stages: { prod: { account, region: "us-east-1", ...stage } },
  });
const EXPORT = ["hcl", "export", "cdktf.out", "--module", "--out", "mirror"];

async function exported(files: Record<string, string>) {
  const cwd = folderWith(files);
  expect(await mirrorform(["synth"], { cwd })).toMatchObject({ status: 0 });
  return { cwd, ...(await mirrorform(EXPORT, { cwd })) };
}

async function problemsOf(cwd: string, calls: string[]) {
  writeFileSync(
    join(cwd, "main.tf"),
    calls.map((inputs, index) => `module "m${index}" {\nsource = "./mirror"\n${inputs}\n}\n`).join(""),
  );
  await succeed(["terraform", "init"], { cwd });
  const { diagnostics } = JSON.parse((await run(["terraform", "validate", "-json"], { cwd })).stdout);
  return diagnostics.map(({ detail }) => detail);
}

const project = (extra: string) => ({
  "site.yaml": site({}),
  "cdktf.json": JSON.stringify({ app: "node main.js" }),
  "main.js": `const { addStage, loadSite, reportErrors, synthesize } = require(${JSON.stringify(packagePath())});
    reportErrors(() => synthesize((app) => loadSite("site.yaml").stages.forEach((stage) => {
      const { delivery } = addStage(app, stage);
      ${extra}
    })));`,
});

test("a caller's mistakes are refused with their fix", async () => {
  const { cwd } = await exported({ "site.yaml": site({}) });
  // The rules that compare two variables need a plan, and are tested on the sandbox.
  const problems = await problemsOf(cwd, [
    'name = "twenty-one-letters-ab"\nmirrors = { help = { upstream = "https://a.example/" } }',
    'name = "sg"\ncertificate_arn = "arn:aws:acm:eu-west-1:1:certificate/a"\nmirrors = { npn = {}, npm = { minimumAge = "3d" }, pypi = { kinds = ["pip"] } }',
    'name = "a"\ndomain = "A.example.org"\nmirrors = { npm = { credentials_secret = "a" }, pypi = { upstream = "https://a.example/simple/" } }',
  ]);
  const fixes = [
    "Use up to 20",
    "no fields but these",
    "Write kinds as a list",
    "in us-east-1",
    "The portal has these names",
    "AWS keeps the names",
    "Give each mirror an upstream",
    "in lowercase",
    "an upstream of its own",
    "without simple/",
  ];
  expect(fixes.filter((fix) => !problems.join().includes(fix))).toEqual([]);
});

test("a stage in China, with all that names the site, is valid and holds nothing of its exporter's", async () => {
  const domain = { name: "mirror.example.cn", zone: "example.cn", iamCertificateId: "ASCAEXAMPLE0123456789" };
  const alerts = { email: "ops@example.cn", webhook: { ssm: "/hook" } };
  const { cwd, status } = await exported({
    "site.yaml": site(
      { alerts, mirrors: { debian: null }, tunasync: { url: "https://files.example.org/{arch}.tar.gz" } },
      { region: "cn-northwest-1", domain },
    ),
  });
  expect(status).toBe(0);
  const files = Object.entries(filesIn(join(cwd, "mirror"))).filter(
    ([path]) => !/^(examples|README)/.test(path),
  );
  const own = new RegExp(`${account}|origin-prod|/origin/|cn-northwest-1|example\\.cn|ASCA|stand-?in[-.0]`);
  expect(files.filter(([path, text]) => path.endsWith(".tf") && /mirrorform \w+ --stage/.test(text))).toEqual(
    [],
  );
  expect(files.filter(([, text]) => own.test(text)).map(([path]) => path)).toEqual([]);
  expect(
    await problemsOf(cwd, [
      'name = "a"\ndomain = "a.example.cn"\nzone = "example.cn"\niam_certificate_id = "A"',
    ]),
  ).toEqual([]);
});

test("what main.ts adds comes along with the caller's values, and the project is left as it was", async () => {
  const { cwd, status } = await exported(
    project('delivery.output("own", `${stage.site} in ${stage.region}`, "Added");'),
  );
  expect(status).toBe(0);
  expect(readFileSync(join(cwd, "mirror/parts/delivery/outputs.tf"), "utf8")).toContain(
    '"${var.name} in ${local.region}"',
  );
  expect(readFileSync(join(cwd, "cdktf.out/stacks/prod-delivery/cdk.tf.json"), "utf8")).toContain(
    "origin in us-east-1",
  );
  expect(readdirSync(cwd).sort()).toEqual(["cdktf.json", "cdktf.out", "main.js", "mirror", "site.yaml"]);
});

test("a file that holds the site's name is refused, since no caller could change it", async () => {
  const { cwd, status, stderr } = await exported(project('delivery.addFile("note.txt", stage.site);'));
  expect([status, stderr]).toEqual([
    1,
    expect.stringContaining("The file note.txt of prod-delivery holds the site's name"),
  ]);
  expect(existsSync(join(cwd, "mirror"))).toBe(false);
});

test("the export asks for one stage and for its site file, and has no use for the state stack", async () => {
  const stages = { dev: { account, region: "us-east-1" }, prod: { account, region: "us-east-1" } };
  const cwd = folderWith({
    "other.yaml": stringify({ name: "origin", access: "public", mirrors: { npm: null }, stages }),
  });
  await mirrorform(["synth", "--site", "other.yaml"], { cwd });
  const said = async (...args) => (await mirrorform(args, { cwd })).stderr;
  expect(await said(...EXPORT)).toContain("Choose one with --stage");
  expect(await said(...EXPORT, "--stage", "dev")).toContain("Name it with --site");
  expect(await said(...EXPORT.with(2, "cdktf.out/stacks/state-dev"))).toContain("modules/state-backend");
  expect(await said(...EXPORT.with(2, "cdktf.out/stacks/dev-delivery"), "--site", "other.yaml")).toBe("");
  expect(readFileSync(join(cwd, "mirror/README.md"), "utf8")).toMatch(/`storage_function_domain`.*required/);
});

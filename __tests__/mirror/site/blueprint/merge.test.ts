import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { showSite } from "../../../../src/operations/blueprint/show";
import { loadSite } from "../../../../src/mirror/site/load";
import { fixture, folderWith } from "../../../helpers/folders";
import { refusal, siteOver } from "./support";

const stagesOf = (...args: Parameters<typeof siteOver>) => loadSite(siteOver(...args)).stages;
const names = (list) => list.map(({ name }) => name);
const waiver = (rule) => `{ rule: ${rule}, resource: x, reason: y, expires: 2030-01-01 }`;

test("a site adds mirrors to its blueprint's, and overrides key by key", () => {
  const [dev] = stagesOf(
    "mirrors: { debian: { every: 3h, size: 1GB }, epel: }\nservers: { min: 3, max: 9 }",
    "mirrors: { debian: { every: 1h }, alpine: }\nservers: { max: 4 }",
  );
  expect(names(dev.mirrors)).toEqual(["alpine", "debian", "epel"]);
  expect(dev.mirrors[1]).toMatchObject({ every: 3600, size: 1e9 });
  expect(dev.servers).toMatchObject({ min: 3, max: 4 });
});

test("the site's top level wins over a blueprint's stage, so it never deploys to the blueprint's account", () => {
  const [prod] = stagesOf(
    `mirrors: [debian]
stages: { prod: { account: "999999999999", budget: 7, mirrors: { debian: { every: 2h, size: 1GB } } } }`,
    "mirrors: { debian: { every: 1h } }\nstages:",
  );
  expect(prod).toMatchObject({ account: "123456789012", budget: 7, mirrors: [{ every: 3600, size: 1e9 }] });
});

test("a stage's choice of mirrors replaces the inherited choice", () => {
  const [dev] = stagesOf(
    "mirrors: [debian, epel, gnu]\nstages: { dev: { mirrors: { debian: { every: 1h }, epel: } } }",
    "stages: { dev: { mirrors: [debian, gnu] } }",
  );
  expect(dev.mirrors).toMatchObject([{ name: "debian", every: 3600 }, { name: "gnu" }]);
});

test("a site does not inherit its name", () => {
  const file = siteOver("name: theirs\nmirrors: [debian]", "name:");
  expect(refusal(file)).toContain("The site has no name.");
});

test("a site can drop a mirror, a stage or any other value", () => {
  const site = loadSite(
    siteOver(
      `mirrors: { debian:, a.b: { upstream: "rsync://example.org/a/" } }
role: theirs
stages: { dev: { mirrors: [debian, a.b] }, prod: }`,
      "extends: { source: base.yaml, drop: [mirrors.a.b, stages.prod, role, mirrors.debain] }",
    ),
  );
  expect(site.stages.map(({ name, mirrors, role }) => [name, names(mirrors), role])).toEqual([
    ["dev", ["debian"], undefined],
  ]);
  expect(site.warnings).toContainEqual(
    expect.objectContaining({
      message: 'The blueprint has no "mirrors.debain" to drop.',
      fix: 'Did you mean "debian"?',
    }),
  );
});

test("each file adds to waivers and required tags, also in a stage, and replaces the regions", () => {
  const stages = stagesOf(
    `mirrors: [debian]
policy: { requiredTags: "Owner, Team", regions: [us-east-1], waivers: [${waiver("imdsv2")}] }
stages: { prod: { policy: { waivers: [] } } }`,
    `policy: { requiredTags: [Team, Cost], regions: [eu-central-1], waivers: [${waiver("quotas")}] }
stages: { dev: { policy: { requiredTags: [Dev] } } }`,
  );
  expect(
    stages.map(({ name, policy }) => [
      name,
      policy.requiredTags,
      policy.regions,
      policy.waivers.map(({ rule }) => rule),
    ]),
  ).toEqual([
    ["prod", ["Owner", "Team", "Cost"], ["eu-central-1"], ["quotas"]],
    ["dev", ["Owner", "Team", "Dev"], ["eu-central-1"], ["imdsv2", "quotas"]],
  ]);
});

test("a mistake in a blueprint is reported there, even when the site overrides the value", () => {
  const file = siteOver("mirrors: [debian]\nbudget: lots\nservrs: {}", "budget: 5");
  expect(refusal(file)).toMatch(
    /^base.yaml:2:9: error: budget: .*\nbase.yaml:3:1: error: Unknown key "servrs"/,
  );
});

test.each([
  [
    "a cycle",
    "extends: site.yaml",
    "",
    /^base.yaml:1:10: .*cycle: site.yaml extends base.yaml extends site.yaml/,
  ],
  ["a missing file", "", "extends: nowhere.yaml", /^site.yaml:1:10: error: There is no file "nowhere.yaml"/],
  ["no source", "", "extends: { drop: [role] }", /^site.yaml:1:1: error: extends has no source/],
  ["a list", "", "extends: [a, b]", /^site.yaml:1:10: .*Expected a single value, but found a list/],
  ["another kind of URL", "", "extends: s3::https://example.org/a", /is not the address of a blueprint/],
  [
    "a password",
    "",
    "extends: git::https://me:hunter2@example.org/a.git",
    /^(?!.*hunter2).*holds a password/,
  ],
  ["an empty blueprint", "", "", /^base.yaml:1:1: error: The file is empty/],
])("extends with %s is refused at its place", (_, base, extra, expected) => {
  expect(refusal(siteOver(base, extra))).toMatch(expected);
});

test("a chain has a limit", () => {
  const links = Array.from({ length: 11 }, (_, n) => [`${n}.yaml`, `extends: ${n + 1}.yaml`]);
  expect(refusal(siteOver("extends: 0.yaml", "", Object.fromEntries(links)))).toContain(
    "limit of 10 blueprints",
  );
});

describe("the files that a blueprint names", () => {
  const job = (keys) => `mirrors: { debian: { ${keys} } }`;
  const over = (blueprint, extra = "") =>
    siteOver("", `${extra}\nextends: theirs`, {
      "theirs/blueprint.yaml": blueprint,
      "theirs/sync.sh": "theirs",
      "sync.sh": "ours",
      "private/2026-01-01-a.md": "ours",
    });

  test("come from its own folder", () => {
    const [dev] = loadSite(over(job("command: sh ./sync.sh"))).stages;
    expect(dev.mirrors[0].shipped).toEqual({ "sync.sh": "theirs" });
  });

  test.each([
    job("excludeFile: ../sync.sh"),
    job("excludeFile: link/sync.sh"),
    `${job("")}\nportal: { logo: ../sync.sh }`,
    `${job("")}\nportal: { news: ../private }`,
    `${job("")}\napps: { a: { source: ../private } }`,
    `${job("")}\napps: { a: { stages: { dev: { source: ./link/private } } } }`,
  ])("cannot leave it: %s", (blueprint) => {
    const file = over(blueprint);
    symlinkSync("..", join(dirname(file), "theirs/link"));
    expect(refusal(file)).toMatch(/theirs\/blueprint.yaml:.* outside the blueprint's folder/);
  });

  test("are not swapped for the site's of the same name", () => {
    expect(refusal(over(job("command: sh ./sync.sh"), job("files: [sync.sh]")))).toContain(
      "from another folder",
    );
  });
});

test("show gives each value's origin", () => {
  const file = siteOver(
    `mirrors:
  debian: { size: 1GB }
  wheels: { command: /bin/sync, upstream: "https://example.org/?v=1" }
policy: { requiredTags: [Owner] }`,
    "policy: { requiredTags: [Team] }",
  );
  const shown = showSite({ site: file, stage: "dev" });
  const base = join(dirname(file), "base.yaml");
  expect(shown.stages[0].values).toEqual(
    expect.arrayContaining([
      { key: "mirrors.debian.size", value: "1GB", origin: "file", file: base, line: 2 },
      { key: "mirrors.debian.every", value: "6h", origin: "catalogue" },
      { key: "mirrors.wheels.every", value: "12h", origin: "default" },
      { key: "workers.count", value: "1", origin: "default" },
      { key: "policy.requiredTags[0]", value: "Owner", origin: "file", file: base, line: 4 },
      { key: "policy.requiredTags[1]", value: "Team", origin: "file", file, line: 1 },
      expect.objectContaining({ value: "https://example.org/?v=1" }),
    ]),
  );
});

test("a site that only extends another resolves to the same stages", () => {
  const original = fixture("sites/everything.yaml");
  const { name, stages } = loadSite(original);
  const file = join(folderWith({ "site.yaml": `name: ${name}\nextends: ${original}` }), "site.yaml");
  const plain = (list) => JSON.parse(JSON.stringify(list));
  expect(plain(loadSite(file).stages)).toEqual(plain(stages));
});

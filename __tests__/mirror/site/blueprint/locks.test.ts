import { overlap } from "../../../../src/support/wildcard";
import { validateStage } from "../../../../src/mirror/policy";
import { loadSite } from "../../../../src/mirror/site/load";
import { refusal, siteOver } from "./support";

const waiver = (rule) => `waivers: [{ rule: ${rule}, resource: "*", reason: y, expires: 2030-01-01 }]`;
const setter = (resource, path, value) =>
  `set: [{ resource: "${resource}", path: "${path}", value: ${value} }]`;
const drop = (path) => `extends: { source: base.yaml, drop: [${path}] }`;

const base = (locked) => `policy:
  locked: [${locked}]
  regions: [eu-central-1, eu-west-1]
  instanceTypes: [t4g.*, m7g.large]
  tags: { Cost: "42" }
  requiredTags: [Owner]
  permissionsBoundary: org
  rules: { iam-action: warning, quotas: error }
  plugins: [rules.ts]
  rego: rego
  ${setter("aws_launch_template.*", "block_device_mappings.ebs.iops", 6000)}
  ${waiver("imdsv2")}
mirrors: [debian]
`;

const WEAKENINGS = [
  ["regions", "regions: [eu-central-1, us-east-1]", "also us-east-1"],
  ["regions", "rules: { allowed-regions: warning }", "lowered from error"],
  ["regions", waiver("allowed-regions"), "must not be waived"],
  ["allowed-regions", "regions: [eu-central-1, us-east-1]", "also us-east-1"],
  ["instanceTypes", "instanceTypes: [m7g.*]", "also m7g.*"],
  ["instanceTypes", "instanceTypes: [t4*]", "also t4*"],
  ["tags", "tags: { Cost: '' }", 'must stay "42"'],
  ["requiredTags", "rules: { required-tags: OFF }", "lowered from error"],
  ["permissionsBoundary", "permissionsBoundary: mine", 'must stay "org"'],
  ["imdsv2", waiver('" imdsv2 "'), "must not be waived"],
  ["rules", "rules: { iam-action: off }", "lowered from warning"],
  ["rules", "permissionsBoundary: mine", 'must stay "org"'],
  ["rego.logs", "rego: mine", "Rego must stay"],
  ["set", setter("*.worker_1", "block_device_mappings[0].ebs.iops", 3000), "must stay as it is set"],
];

describe.each(WEAKENINGS)("locking %s refuses %s, with both places", (locked, policy, message) => {
  const expected = (file) => new RegExp(`^${file}:1:\\d+: error: .* locks ${locked} at base.yaml:2`);

  test("at the top of the site", () => {
    const said = refusal(siteOver(base(locked), `policy: { ${policy} }`));
    expect(said).toMatch(expected("site.yaml"));
    expect(said).toContain(message);
  });

  test("in a stage", () => {
    expect(refusal(siteOver(base(locked), `stages: { dev: { policy: { ${policy} } } }`))).toMatch(
      expected("site.yaml"),
    );
  });

  test("in a blueprint between, which cannot unlock it either", () => {
    const between = { "between.yaml": `policy: { ${policy}, locked: [] }\n${drop("policy.locked")}` };
    expect(refusal(siteOver(base(locked), "extends: between.yaml", between))).toMatch(
      expected("between.yaml"),
    );
  });

  test("and allows it without the lock", () => {
    expect(refusal(siteOver(base(""), `policy: { ${policy} }`))).toBe("");
  });
});

test.each([
  ["regions", "policy"],
  ["regions", "policy.regions"],
  ["instanceTypes", "policy.instanceTypes"],
  ["tags", "policy.tags.Cost"],
  ["requiredTags", "policy.requiredTags"],
  ["permissionsBoundary", "policy.permissionsBoundary"],
  ["quotas", "policy.rules"],
  ["small-disks", "policy.plugins"],
  ["set", "policy.set"],
])("locking %s refuses to drop %s", (locked, path) => {
  expect(refusal(siteOver(base(locked), drop(path)))).toMatch(
    /^site.yaml:1:38: error: .* at base.yaml:2, and sets this at base.yaml:\d+/,
  );
});

test("emptied keys take nothing away", () => {
  const emptied =
    "policy: { regions:, tags: {}, requiredTags: [], set: [], plugins: [], permissionsBoundary: ~ }";
  expect(loadSite(siteOver(base("rules, set"), emptied)).stages[0].policy).toMatchObject({
    regions: ["eu-central-1", "eu-west-1"],
    tags: { Cost: "42" },
    requiredTags: ["Owner"],
    permissionsBoundary: "org",
    set: [{ value: "6000" }],
    plugins: [{}],
  });
});

test("everything that is locked can be tightened", () => {
  const tighter = `policy:
  regions: [eu-central-1]
  instanceTypes: [t4g.*micro, cache.t4g.small]
  tags: { Team: x }
  requiredTags: [Team]
  rules: { iam-action: error }
  plugins: [more.ts]
  ${setter("aws_instance.*", "block_device_mappings.ebs.iops", 1)}
${drop("policy.waivers")}`;
  expect(refusal(siteOver(base("rules, set"), tighter))).toBe("");
});

test("a stage outside the locked regions is refused before anything is synthesized", () => {
  expect(refusal(siteOver(base("regions"), "region: us-east-1"))).toMatch(
    /^site.yaml:1:9: error: The region us-east-1 is not among/,
  );
});

test("a lock in a blueprint's stage holds for that stage, even when the site writes it anew", () => {
  const staged = "mirrors: [debian]\nstages: { prod: { policy: { locked: imdsv2 } } }";
  const lowered = "{ policy: { rules: { imdsv2: off } } }";
  expect(refusal(siteOver(staged, `stages: { dev: ${lowered} }`))).toBe("");
  expect(refusal(siteOver(staged, `stages: { prod: ${lowered} }\n${drop("stages.prod")}`))).toContain(
    "locks imdsv2",
  );
});

test("a misspelt lock is an error, and not a lock on nothing", async () => {
  const [stage] = loadSite(siteOver("mirrors: [debian]\npolicy: { locked: [region] }", "")).stages;
  await expect(validateStage([], "synth", stage)).rejects.toThrow(/base.yaml:2:20: .*Did you mean "regions"/);
});

test.each([
  ["a.*", "*.b", true],
  ["a.*", "b.*", false],
  ["*.a", "*.b", false],
  ["a*c", "abc", true],
  ["abc", "abd", false],
])("whether %s and %s can select the same resource", (a, b, expected) => {
  expect([overlap(a, b), overlap(b, a)]).toEqual([expected, expected]);
});

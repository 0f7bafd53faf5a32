import { renderReport, REPORT_FORMATS } from "../../../src/operations/reports";
import { reviewPlan } from "../../../src/toolkit/review/review";
import { change, mirror, output, stackPlan, stagePlan, unchanged, UNKNOWN } from "../../helpers/plans";

const tagged = (part, values = {}) => ({ tags_all: { "mirrorform:stack": part }, ...values });
function rolling(name, settings = {}, least = 100) {
  const group = (version) => ({
    launch_template: [{ version }],
    instance_refresh: [{ preferences: [{ min_healthy_percentage: least }] }],
    ...settings,
  });
  return change(`aws_autoscaling_group.${name}`, group("1"), group(UNKNOWN));
}
const headline = (...changes) => reviewPlan(stagePlan([stackPlan("app", changes)])).verdict;
const adding = (mirrors) =>
  reviewPlan(stagePlan([stackPlan("prod-sync", [], { outputs: [output("mirrors", null, mirrors)] })]));

describe.each(REPORT_FORMATS)("the %s report", (format) => {
  test("says that every host is replaced, though Terraform only updates their groups", async () => {
    const report = await renderReport(stagePlan([stackPlan("app", [rolling("a"), rolling("b")])]), format);
    expect(report).toContain("This plan replaces every host.");
    expect(report).not.toMatch(/No resource is replaced|No replacements/);
  });

  test("shows a construct's warning, though nothing changes, and a refusal's commands whole", async () => {
    const command = `terraform destroy ${"-target=a.b ".repeat(100)}-target=a.last`;
    const findings = [
      {
        rule: "construct",
        level: "warning",
        stack: "app",
        address: "app/queue",
        message: "this is deprecated",
      },
      { rule: "in-use", level: "error", stack: "app", address: "a.b", message: "no", steps: [command] },
    ] as const;
    const report = await renderReport(stagePlan([stackPlan("app")], { findings }), format);
    expect(report).toMatch(/app\/queue[^]*this is deprecated/);
    expect(report).not.toContain("breaks");
    expect(report).toContain(command);
  });
});

test("hosts that stay keep the headline from saying that all go", () => {
  expect(headline(rolling("a"), unchanged("aws_autoscaling_group.b")).text).toBe(
    "This plan replaces every host of 1 group.",
  );
});

test.each([
  change("aws_lb.web", {}, {}, { forcedBy: ["internal"] }),
  change("aws_instance.web", { instance_type: "a" }, { instance_type: "b" }),
  change("aws_ecs_service.web", { desired_count: 2 }, { desired_count: 0 }),
  change("aws_cloudfront_distribution.web", { aliases: ["a.example.org"] }, { aliases: ["b.example.org"] }),
  rolling("web", { target_group_arns: ["arn"] }, 0),
])("in any app, the outage of $address leads the headline", (change) => {
  expect(headline(change)).toEqual({
    level: "danger",
    text: expect.stringMatching(/^This plan takes 1 resource out of service/),
  });
});

test("a load balancer whose replacement comes first is no outage", () => {
  expect(
    headline(change("aws_lb.web", {}, {}, { forcedBy: ["name"], createBeforeDestroy: true })).level,
  ).toBe("caution");
});

test("a mirror is known to go offline while its sync stack is left out", () => {
  const storage = stackPlan("prod-storage", [
    change("module.files.aws_efs_file_system.this", tagged("storage"), tagged("storage")),
    change("module.files.aws_efs_mount_target.this", {}, {}, { forcedBy: ["subnet_id"] }),
  ]);
  const { verdict, effects } = reviewPlan(
    stagePlan([storage], { leftOut: [{ name: "prod-sync", reason: "" }] }),
  );
  expect(verdict.text).toMatch(/^This plan takes the mirror offline \(it loses its mount targets\)/);
  expect(effects[0]).toBe("takes the mirror offline");
});

test("a worker that stops before its replacement starts isn't said to go one at a time", () => {
  const outputs = [output("mirrors", { a: mirror() }, { a: mirror() })];
  const sync = stackPlan("prod-sync", [rolling("manager"), rolling("worker_1", {}, 0)], { outputs });
  expect(reviewPlan(stagePlan([sync])).effects).toEqual([
    "replaces the hosts of manager, one at a time",
    "replaces the hosts of worker-1, with a gap in their work",
  ]);
});

test("a zone less is an outage", () => {
  const subnet = change('module.vpc.aws_subnet.private["c"]', tagged("network"), null);
  expect(reviewPlan(stagePlan([stackPlan("prod-network", [subnet])])).verdict).toEqual({
    level: "danger",
    text: "This plan takes the mirror offline (it loses its subnets) and destroys 1 resource.",
  });
});

test("a file system in a stack of the user's own isn't taken for the mirror's", () => {
  const sync = stackPlan("prod-sync", [], { outputs: [output("mirrors", { a: mirror() }, { a: mirror() })] });
  const own = stackPlan(
    "prod-audit",
    ["file_system", "mount_target"].map((type) => change(`aws_efs_${type}.a`, {}, null)),
  );
  expect(reviewPlan(stagePlan([sync, own])).effects).toEqual([]);
});

describe("a new mirror's storage", () => {
  const sized = mirror({ storage: { bytes: 100 * 2 ** 30, price: 0.3, laterPrice: 0.07 } });
  const unsized = mirror({ storage: { price: 0.023 } });

  test.each([
    [{ a: sized }, "mirror costs $30.00 a month at first, and about $7.00 later."],
    [{ a: unsized }, "mirror costs up to $0.023 a GiB each month, and the size is unknown."],
    [{ a: sized, b: unsized }, "mirrors costs at least $30.00 a month at first, and at least $7.00 later."],
    [{ a: mirror({ storage: { bytes: 2 ** 30 } }) }, "mirror costs an unknown amount."],
  ])("%#: is priced in the headline, and what is unknown is never zero", (mirrors, text) => {
    expect(adding(mirrors).verdict.text).toContain(`Storing the new ${text}`);
  });
});

import { renderReport, REPORT_FORMATS } from "../../../src/operations/reports";
import { reviewPlan } from "../../../src/toolkit/review/review";
import { change, richPlan, rolling, stackPlan, stagePlan, unchanged } from "../../helpers/plans";

test("the verdict names the gravest things first", () => {
  expect(reviewPlan(richPlan()).verdict).toEqual({
    level: "danger",
    text: "This plan loses the data in 1 resource, is refused for 1 policy error and leaves 1 stack unplanned.",
  });
});

test.each([
  ["exact", "unchanged", "unchanged"],
  ["preview", "routine", "unchanged"],
  ["blocked", "caution", "blocked"],
] as const)("with no known change, a stack that is %s makes the verdict %s", (certainty, level, status) => {
  const { verdict, stacks } = reviewPlan(stagePlan([stackPlan("app", [], { certainty })]));
  expect([verdict.level, stacks[0].status]).toEqual([level, status]);
});

test("an expired waiver is shown and waives nothing", () => {
  expect(reviewPlan(richPlan()).findings.map(({ status, waiver }) => [status, waiver?.expired])).toEqual([
    ["refuses", true],
    ["warns", undefined],
    ["waived", false],
  ]);
});

test("the graph joins every instance of a reference, and marks a moved resource", () => {
  const { nodes, edges } = reviewPlan(
    stagePlan([
      stackPlan("app", [
        unchanged("a.b[0]"),
        unchanged("a.b[1]"),
        unchanged("c.d", { references: ["a.b", "data.e.f"], movedFrom: "c.old" }),
      ]),
    ]),
  ).stacks[0];
  expect(nodes.map(({ changed }) => changed)).toEqual([false, false, true]);
  expect(edges).toEqual([
    { from: "c.d", to: "a.b[0]" },
    { from: "c.d", to: "a.b[1]" },
  ]);
});

const headline = (...changes) => reviewPlan(stagePlan([stackPlan("app", changes)])).verdict;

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

test("an app's own outages, words and costs reach the review", () => {
  const queue = change("aws_sqs_queue.jobs", {}, null);
  const review = reviewPlan(stagePlan([stackPlan("app", [queue, change("aws_eip.spare", null, {})])]), {
    outages: new Set([queue]),
    clauses: { outage: "stops the jobs" },
    effects: ["drops 3 jobs"],
    unused: /^aws_(eip|sqs)/,
    costs: { summary: "Jobs cost $1.", fields: { jobs: 1 } },
  });
  expect(review).toMatchObject({
    verdict: { level: "danger", text: "This plan stops the jobs and destroys 1 resource. Jobs cost $1." },
    outages: [{ address: "aws_sqs_queue.jobs", text: "is destroyed" }],
    effects: ["drops 3 jobs"],
    jobs: 1,
  });
  expect(review.cost).toBeUndefined();
});

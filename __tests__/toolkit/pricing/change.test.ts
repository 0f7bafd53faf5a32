import type { Change, Values } from "../../../src/toolkit/plan/model";
import { costChange } from "../../../src/toolkit/pricing/change";
import { renderReport, REPORT_FORMATS } from "../../../src/operations/reports";
import { change, stackPlan, stagePlan, UNKNOWN } from "../../helpers/plans";

const planOf = (...changes: Change[]) => stagePlan([stackPlan("prod-sync", changes)]);

function resize(after: Values, region = "us-east-1") {
  const template = { id: "lt-1", region, instance_type: "m7g.large" };
  const group = { min_size: 1, desired_capacity: 1, launch_template: [{ id: "lt-1" }] };
  return planOf(
    change("aws_launch_template.worker", template, { ...template, ...after }),
    change("aws_autoscaling_group.worker", group, group),
  );
}

test.each(REPORT_FORMATS)("the %s report shows what a larger host costs", async (format) => {
  const report = await renderReport(resize({ instance_type: "m7g.xlarge" }), format);
  expect(report.replaceAll("`", "")).toMatch(
    format === "json" ? /"change": 59.57/ : /\+\$59\.57 a month: from \$59\.57 to \$119\.14/,
  );
});

test("a plan that leaves the bill alone says nothing of it", () => {
  expect(costChange(resize({ user_data: "new" }))).toBeUndefined();
  expect(costChange(planOf(change("aws_db_instance.a", { id: "a" }, { id: "a" })))).toBeUndefined();
  expect(costChange(planOf(change("aws_eip.a", { id: "a" }, null, { action: "forget" })))).toBeUndefined();
});

test.each([
  ["an unlisted type", resize({ instance_type: "x2gd.large" })],
  ["a type that isn't known yet", resize({ instance_type: UNKNOWN })],
  ["a host in China", resize({ instance_type: "m7g.xlarge" }, "cn-north-1")],
  ["an edit to what has no price", planOf(change("aws_db_instance.a", { size: 1 }, { size: 2 }))],
])("%s is an unknown change, not a saving", async (_, plan) => {
  expect(costChange(plan)).toMatchObject({ change: 0, items: [{ change: null }] });
  expect(await renderReport(plan, "text")).toContain("changes by an unknown amount for 1 resource");
});

test("deleting saves, and a blocked stack makes the totals lower bounds", async () => {
  const plan = stagePlan([
    stackPlan("prod-network", [change("module.vpc.aws_nat_gateway.this", { id: "nat-1" }, null)]),
    stackPlan("prod-sync", [], { certainty: "blocked" }),
  ]);
  expect(await renderReport(plan, "text")).toContain("-$32.85 a month: from at least $32.85 to unknown");
});

test("a group that has scaled out is still priced at its minimum", () => {
  const group = (min: number) => ({ min_size: min, desired_capacity: 6, launch_template: [{ id: "lt-1" }] });
  const template = { id: "lt-1", instance_type: "t4g.small" };
  const plan = planOf(
    change("aws_launch_template.server", template, template),
    change("aws_autoscaling_group.server", group(2), group(4)),
    change("aws_autoscaling_policy.load", {}, {}, { references: ["aws_autoscaling_group.server"] }),
  );
  expect(costChange(plan)).toMatchObject({ change: 24.53, before: { amount: 24.53 } });
});

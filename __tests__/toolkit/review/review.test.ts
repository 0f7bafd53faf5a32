import { reviewPlan } from "../../../src/toolkit/review/review";
import {
  change,
  mirror,
  output,
  richPlan,
  stackPlan,
  stagePlan,
  unchanged,
  UNKNOWN,
} from "../../helpers/plans";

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

describe("the effect on a mirror", () => {
  const GROUP = "aws_autoscaling_group.worker_1";
  const sync = (after, group = unchanged(GROUP)) =>
    stackPlan("prod-sync", [group], { outputs: [output("mirrors", { epel: mirror() }, after)] });
  const effects = (...stacks) => reviewPlan(stagePlan(stacks)).effects;

  test.each([
    [{ epel: mirror(), ubuntu: mirror() }, "adds ubuntu"],
    [{}, "removes epel and keeps its files"],
    [{ epel: mirror({ every: 60 }) }, "changes the schedule of epel"],
    [{ epel: mirror({ upstream: "rsync://b.example.org/" }) }, "changes the upstream of epel"],
    [{ epel: mirror({ worker: 2 }) }, "moves epel to worker 2"],
  ])("%#: an edit to the list of mirrors replaces no host", (after, text) => {
    expect(effects(sync(after))).toEqual([text, "no host is replaced"]);
  });

  test("a new version of a launch template rolls its group", () => {
    const group = (version) => ({
      launch_template: [{ version }],
      instance_refresh: [{ strategy: "Rolling" }],
    });
    expect(effects(sync({ epel: mirror() }, change(GROUP, group("1"), group(UNKNOWN))))).toEqual([
      "replaces the hosts of worker-1, one at a time",
    ]);
  });

  test("nothing is promised of a blocked stack's hosts", () => {
    expect(effects(sync({}), stackPlan("prod-delivery", [], { certainty: "blocked" }))).toContain(
      "no host is replaced in the stacks that were planned",
    );
  });

  test("deleting the CDN takes the mirror offline", () => {
    const delivery = stackPlan("prod-delivery", [
      change("aws_cloudfront_distribution.cdn", { id: "E1" }, null),
    ]);
    expect(effects(sync({ epel: mirror() }), delivery)[0]).toBe("takes the mirror offline");
  });

  test("files aren't said to be kept when their file system goes", () => {
    expect(reviewPlan(richPlan()).effects.slice(0, 3)).toEqual([
      "deletes the mirrored files",
      "adds ubuntu",
      "removes alpine",
    ]);
  });

  test("another app has none, even with an output of the same name", () => {
    expect(
      effects(
        stackPlan("app", [change(GROUP, null, {})], { outputs: [output("mirrors", null, { a: "b" })] }),
      ),
    ).toEqual([]);
  });
});

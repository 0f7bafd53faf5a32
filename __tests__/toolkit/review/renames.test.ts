import { renderReport } from "../../../src/operations/reports";
import { reviewPlan } from "../../../src/toolkit/review/review";
import { change, SENSITIVE, stackPlan, stagePlan, UNKNOWN } from "../../helpers/plans";

const gone = (address, name = "orders", rest = {}) =>
  change(address, { id: "q-1", name, tags: {}, delay: 0, ...rest }, null);
const made = (address, name = "orders", rest = {}) =>
  change(address, null, { id: UNKNOWN, name, tags: null, delay: null, ...rest });
const planOf = (...changes) => stagePlan([stackPlan("shop", changes)]);
const moves = (...changes) => reviewPlan(planOf(...changes)).renames?.map(({ from, to }) => `${from} ${to}`);

test.each(["text", "markdown", "html", "json"] as const)("the %s report gives the move", async (format) => {
  const plan = planOf(
    gone("aws_sqs_queue.a", "orders", { key: SENSITIVE }),
    made("aws_sqs_queue.b", "orders", { key: SENSITIVE }),
  );
  const report = (await renderReport(plan, format)).replace(/&quot;|\\"/g, '"');
  expect(report).toContain(format === "json" ? '"renames"' : "Looks like a rename");
  expect(report).toContain('resource.moveFromId("aws_sqs_queue.a");');
  expect(report).toMatch(/moved \{[^}]*from = aws_sqs_queue.a[^}]*to {3}= aws_sqs_queue.b/);
});

test.each([
  ["differ", [gone("t.a"), made("t.b", "refunds")]],
  ["differ in what only the old one has", [gone("t.a", "orders", { delay: 5 }), made("t.b")]],
  [
    "differ in what is secret",
    [gone("t.a", "orders", { key: SENSITIVE }), made("t.b", "orders", { key: "k" })],
  ],
  ["have two types", [gone("t.a"), made("u.b")]],
  ["have two successors", [gone("t.a"), made("t.b"), made("t.c")]],
  ["have two predecessors", [gone("t.a"), gone("t.b"), made("t.c")]],
  ["are alike only in what is hidden", [gone("t.a", SENSITIVE), made("t.b", SENSITIVE)]],
  ["include what a replacement left", [gone("t.a (deposed 1a2b)"), made("t.b")]],
])("no rename is suggested for resources that %s", (_, changes) => expect(moves(...changes)).toBeUndefined());

test("a default that only the deployed object shows hides no rename", () =>
  expect(moves(gone("t.a", "orders", { table_class: "STANDARD" }), made("t.b"))).toEqual(["t.a t.b"]));

test("a module call or a repeated resource that went as a whole gets one move", () => {
  const both = (from, to) => ["x", "y"].flatMap((name) => [gone(from(name), name), made(to(name), name)]);
  expect(
    moves(
      ...both(
        (name) => `module.a.t.${name}`,
        (name) => `module.b.t.${name}`,
      ),
    ),
  ).toEqual(["module.a module.b"]);
  expect(
    moves(
      ...both(
        (key) => `t.a["${key}"]`,
        (key) => `t.b["${key}"]`,
      ),
    ),
  ).toEqual(["t.a t.b"]);
  const stays = change("module.a.t.z", { id: "z" }, { id: "z" });
  expect(moves(gone("module.a.t.x"), made("module.b.t.x"), stays)).toEqual(["module.a.t.x module.b.t.x"]);
});

test("a new key is moved by the stack, since no construct stands for one instance", () => {
  const [rename] = reviewPlan(planOf(gone("t.a[0]"), made('t.a["x"]'))).renames ?? [];
  expect(rename.cdktf).toContain('stack.addOverride("moved", [{ from: "t.a[0]", to: "t.a[\\"x\\"]" }]);');
});

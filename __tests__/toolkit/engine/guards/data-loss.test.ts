import { setHints } from "../../../../src/support/hints";
import { dataAtRisk, refuseUnsafe } from "../../../../src/toolkit/engine/guards/data-loss";
import { appWith } from "../support";

const change = (address, type, more) => ({
  address,
  type,
  mode: "managed",
  action: "replace",
  before: {},
  forcedBy: [],
  references: [],
  ...more,
});

test("the refusal names the file system and the attribute, not the terraform_data that guards it", () => {
  const kept = { lifecycle: { prevent_destroy: true } };
  const [stack] = appWith({ storage: { resources: { keep: kept, other: kept } } }).target().stacks;
  const resources = [
    change("module.files.aws_efs_file_system.this[0]", "aws_efs_file_system", {
      before: { id: "fs-1" },
      forcedBy: ["encrypted"],
    }),
    change("terraform_data.keep", "terraform_data", { before: { triggers_replace: { id: "fs-1" } } }),
    change("terraform_data.other", "terraform_data", { action: "delete" }),
    change("aws_s3_bucket.logs", "aws_s3_bucket", { action: "update" }),
    change("aws_launch_template.host", "aws_launch_template", {}),
  ];
  const plan = { dataAtRisk: dataAtRisk(stack, { resources }), findings: [] };
  expect(plan.dataAtRisk.map(({ address }) => address)).toEqual([
    resources[0].address,
    "terraform_data.other",
  ]);
  expect(() => refuseUnsafe(plan)).toThrow(
    "aws_efs_file_system.this[0], which holds data, because encrypted would",
  );
  expect(() => refuseUnsafe(plan, true)).not.toThrow();
});

describe("a refusal", () => {
  const loss = { stack: "files", address: "aws_s3_bucket.it", action: "delete", forcedBy: [] };
  const finding = (rule) => ({ rule, level: "error", stack: "files", address: "a.b", message: "No." });
  afterEach(() => setHints({}));

  test.each([
    ["data-at-risk", [loss], [finding("imdsv2")]],
    ["in-use", [], [finding("in-use")]],
    ["policy-violation", [], [finding("imdsv2")]],
  ])("has the code %s", (code, dataAtRisk, findings) => {
    expect(() => refuseUnsafe({ dataAtRisk, findings })).toThrow(expect.objectContaining({ code }));
  });

  test("says how to allow the loss in the front end's words", () => {
    const refuse = () => refuseUnsafe({ dataAtRisk: [loss], findings: [] });
    expect(refuse).toThrow("If that data may be lost, set allowDataLoss: true.");
    setHints({ turnOn: (name) => `tick ${name}` });
    expect(refuse).toThrow("If that data may be lost, tick allowDataLoss.");
  });
});

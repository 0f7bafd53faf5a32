import { table } from "../../../../src/cli/format";
import { recordRun } from "../../../../src/toolkit/engine/aws";
import {
  drift,
  outputs,
  type ResourceFilters,
  resources,
  status,
} from "../../../../src/toolkit/engine/inspect";
import { succeed } from "../../../helpers/run";
import { stackWith } from "./support";

const resource = (type: string, instance: object, module?: string) => ({
  mode: "managed",
  module,
  type,
  name: "a",
  instances: [instance],
});
const state = {
  version: 4,
  outputs: { url: { value: "x" }, key: { value: "k", sensitive: true }, copy: { value: "db://hunter22" } },
  resources: [
    resource("aws_vpc", { attributes: { id: "vpc-1", tags_all: { team: "a=b" } } }),
    resource("aws_subnet", { index_key: "a", attributes: { id: "subnet-1" } }, "module.net"),
    resource("secret", {
      attributes: { id: "hunter22", value: "hunter22" },
      sensitive_attributes: [[{ type: "get_attr", value: "value" }]],
    }),
    { ...resource("aws_region", {}), mode: "data" },
  ],
};
const withState = (name: string, text: string) => stackWith(name, {}, { "terraform.tfstate": text });
const target = { stage: "dev", stacks: [withState("one", JSON.stringify(state)), stackWith("two", {})] };

test.each<[ResourceFilters, string[]]>([
  [{}, ["aws_vpc.a", 'module.net.aws_subnet.a["a"]', "secret.a"]],
  [{ address: 'module.*["?"]' }, ['module.net.aws_subnet.a["a"]']],
  [{ types: ["aws_v*", "secret"] }, ["aws_vpc.a", "secret.a"]],
  [{ tags: ["team", "team=a=b"] }, ["aws_vpc.a"]],
  [{ tags: ["team=a"] }, []],
  [{ stacks: ["two"] }, []],
])("resources are filtered by %j", async (filters, addresses) => {
  expect((await resources(target, filters)).resources.map(({ address }) => address)).toEqual(addresses);
});

test("a misspelt stack is refused with a suggestion", async () => {
  await expect(resources(target, { stacks: ["onee"] })).rejects.toThrow('Did you mean "one"?');
});

test("sensitive values, and copies of them, are masked", async () => {
  expect((await outputs(target)).outputs).toEqual({
    one: { url: "x", key: { $sensitive: true }, copy: { $sensitive: true } },
  });
  expect(JSON.stringify(await resources(target))).not.toContain("hunter22");
});

test("a stack whose state or configuration is broken is unchecked, never clean", async () => {
  const broken = stackWith(
    "broken",
    { output: { a: { value: "${var.missing}" } } },
    { "terraform.tfstate": '{"version":4,"outputs":{"a":{"value":"x","type":"string"}}}' },
  );
  const { stacks } = await drift({ stage: "dev", stacks: [withState("torn", '{"hunter22'), broken] });
  expect(stacks).toMatchObject([
    { result: "unchecked", reason: expect.stringContaining("damaged") },
    { result: "unchecked", reason: expect.stringContaining("undeclared") },
  ]);
  expect(JSON.stringify(stacks)).not.toContain("hunter22");
});

test("when no state can be read, drift says why once, and what to do", async () => {
  const stacks = ["one", "two"].map((name) => withState(name, "{"));
  await expect(drift({ stage: "dev", stacks })).rejects.toMatchObject({
    problems: [
      { message: expect.stringContaining("one is damaged"), fix: expect.stringContaining("Restore") },
    ],
  });
});

test("status credits a change only to the run during which the state was written", async () => {
  const stack = stackWith("app", { resource: { terraform_data: { a: { input: 1 } } } });
  const app = { stage: "dev", stacks: [stack] };
  const stacks = [{ stack: "app", result: "applied" }] as const;
  const startedAt = new Date();
  await succeed(["terraform", "apply", "-auto-approve"], { cwd: stack.folder });
  // The work folder holds the history.
  jest.replaceProperty(process, "env", { ...process.env, MIRRORFORM_WORK_DIR: stack.folder });

  await recordRun(app, { operation: "apply", startedAt: new Date(Date.now() + 60_000), stacks });
  expect((await status(app)).stacks).toMatchObject([
    { deployed: true, resources: 1, lastChange: { run: undefined } },
  ]);
  await recordRun(app, { operation: "apply", startedAt, stacks });
  expect((await status(app)).stacks[0].lastChange?.run?.startedAt).toBe(startedAt.toISOString());
  jest.restoreAllMocks();
});

test("text in a table can't steer the terminal or forge a row", () => {
  expect(
    table([
      ["a\x1b[2J\nb", "c"],
      ["\u202e\x9b", "d"],
    ]),
  ).toBe("a\\u001b[2J\\nb  c\n\\u202e\\u009b   d");
});

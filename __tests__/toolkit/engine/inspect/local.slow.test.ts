import { recordRun } from "../../../../src/toolkit/engine/history/write";
import { drift } from "../../../../src/toolkit/engine/inspect";
import { stacksStatus } from "../../../../src/toolkit/engine/inspect/status";
import { succeed } from "../../../helpers/run";
import { stackWith } from "./support";

const withState = (name: string, text: string) => stackWith(name, {}, { "terraform.tfstate": text });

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
  expect((await stacksStatus(app)).stacks).toMatchObject([
    { deployed: true, resources: 1, lastChange: { run: undefined } },
  ]);
  await recordRun(app, { operation: "apply", startedAt, stacks });
  expect((await stacksStatus(app)).stacks[0].lastChange?.run?.startedAt).toBe(startedAt.toISOString());
  jest.restoreAllMocks();
});

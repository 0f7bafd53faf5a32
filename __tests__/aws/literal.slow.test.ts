import { join } from "node:path";
import { TerraformLocal, TerraformOutput, TerraformStack } from "cdktf";
import fc from "fast-check";
import { synthesize } from "../../src";
import { literal } from "../../src/aws/base/literal";
import { StandIns } from "../../src/aws/compute/stand-ins";
import { folderWith } from "../helpers/folders";
import { succeed } from "../helpers/run";

// About one draw in 4,000 holds a digit and then e289, as cdktf's number tokens do.
jest.mock("node:crypto", () => ({
  ...jest.requireActual("node:crypto"),
  randomUUID: () => "a1e289bc-0000-4000-8000-000000000000",
}));

const pieces = ["$", "%", "{", "}", "${", "%{", "$${", "%%{", '"', "'", "\\", "\n", " ", "~", "a", "世"];
const lookalikes = ["${TfToken[TOKEN.1]}", "#{TfToken[TOKEN.2]}", "-1.888154589708815e+289", "e289"];
const text = fc
  .array(fc.constantFrom(...pieces, ...lookalikes), { maxLength: 8 })
  .map((parts) => parts.join(""));

test("any text survives cdktf and real Terraform, alone and around a reference", async () => {
  const samples = fc.sample(fc.tuple(text, text), { seed: 1, numRuns: 400 });
  const out = folderWith();
  await synthesize((app) => {
    const stack = new TerraformStack(app, "text");
    stack.addOverride("terraform.backend.local.path", "terraform.tfstate");
    const standIns = new StandIns();
    const { id } = standIns.for({ id: new TerraformLocal(stack, "id", "fs-1").asString });
    const value = samples.map(([before, after]) => [literal(before), standIns.finish(before + id + after)]);
    new TerraformOutput(stack, "texts", { value });
  }, out);

  const cwd = join(out, "stacks/text");
  await succeed(["terraform", "init"], { cwd });
  await succeed(["terraform", "apply", "-auto-approve"], { cwd });
  expect(JSON.parse(await succeed(["terraform", "output", "-json", "texts"], { cwd }))).toEqual(
    samples.map(([before, after]) => [before, `${before}fs-1${after}`]),
  );
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exportHcl } from "../../../../src/toolkit/hcl/export";
import { convert } from "../../../../src/toolkit/hcl/export/convert";
import { fileShape } from "../../../../src/toolkit/hcl/export/grammar";
import { renameStacks } from "../../../../src/toolkit/hcl/export/rename";
import { parseJson } from "../../../../src/support/json";
import { filesIn, folderWith } from "../../../helpers/folders";

/** Resources at these construct paths, with names as cdktf makes them. */
function constructs(...paths: string[]) {
  const nameOf = (path: string) =>
    path.replaceAll("/", "_").replace(/[^\w-]/g, "") + (path.includes("/") ? "_0A1B2C3D" : "");
  const entries = paths.map((path) => [nameOf(path), { "//": { metadata: { path: `shop/${path}` } } }]);
  return { resource: { terraform_data: Object.fromEntries(entries) } };
}

async function renamed(json: object, { out = folderWith(), files = {} } = {}) {
  const from = folderWith({ "cdk.tf.json": JSON.stringify(json), ...files });
  const { stacks, warnings } = await exportHcl({ from, out, rename: true });
  const short = (address: string) => address.replace("terraform_data.", "").replace("_0A1B2C3D", "");
  const names = Object.fromEntries(stacks[0].renamed.map(({ from: old, to }) => [short(old), short(to)]));
  return { names, warnings, files: filesIn(out) };
}

test.each([
  ["MyVPCEndpoint", "my_vpc_endpoint"],
  ["api/api-role/Resource", "api_role"],
  ["zone-1/subnet-1", "zone_1_subnet_1"],
  ["Café/2nd", "cafe_2nd"],
  ["_2fa/保管", "item_2fa"],
  [
    "shop/application/ecs-service/ecs-iam/task-execution-role/default-attachment",
    "shop_iam_task_execution_role_default_attachment",
  ],
  [`shop/${"very-".repeat(30)}long-queue`, "shop_very_very_very_very_very_very_long_queue"],
])("%s is named %s", async (path, name) => {
  expect(Object.values((await renamed(constructs(path))).names)).toEqual([name]);
});

test("a readable name stays, and no name is one that anything has or had", async () => {
  const json = { ...constructs("a_b", "a-b", "A/b", "Gone"), removed: [{ from: "terraform_data.gone" }] };
  const { names } = await renamed(json, { files: { "own.tf": 'resource "terraform_data" "a_b_2" {}\n' } });
  expect(names).toEqual({ "a-b": "a_b_3", A_b: "a_b_4", Gone: "gone_2" });
});

test("a hash of digits goes, and a number of the user's stays", async () => {
  const at = (path: string) => ({ "//": { metadata: { path: `shop/${path}` } } });
  const { names } = await renamed({
    resource: { terraform_data: { a_b_81234567: at("a/b"), c_81234567: at("c_81234567") } },
    locals: { d_e_81234567: 1, since_20240101: 1 },
  });
  expect(names).toEqual({ a_b_81234567: "a_b", "local.d_e_81234567": "local.d_e" });
});

test("names stay when the app gains constructs that want them", async () => {
  const out = folderWith();
  await renamed(constructs("queue/dead"), { out });
  const { names, files } = await renamed(constructs("queue/dead", "QueueDead", "queue_dead"), { out });
  expect(names.QueueDead).toBe("queue_dead_2");
  expect(files["moved.tf"]).toMatch(
    /from = terraform_data.queue_dead_0A1B2C3D\n +to += terraform_data.queue_dead\n/,
  );
  expect(files["moved.tf"]).not.toContain("queue_dead_3");
  expect(Object.values(files).join("")).toContain('"terraform_data" "queue_dead_3"');
});

test("a folder keeps its new names without the flag, and a damaged name is refused", async () => {
  const [from, out] = [folderWith({ "cdk.tf.json": JSON.stringify(constructs("Queue")) }), folderWith()];
  await exportHcl({ from, out, rename: true });
  const record = join(out, ".mirrorform-export.json");
  const text = readFileSync(record, "utf8");
  writeFileSync(record, text.replace('"terraform_data.queue"', '"other.queue"'));
  await expect(exportHcl({ from, out, rename: true })).rejects.toThrow("no name for terraform_data.Queue");
  writeFileSync(record, text);
  await exportHcl({ from, out });
  expect(readFileSync(join(out, "main.tf"), "utf8")).toContain('"terraform_data" "queue"');
});

test("references follow, with their comments; text, loop variables, variables and outputs don't", async () => {
  const { files } = await renamed({
    ...constructs("Queue"),
    variable: { "my-Region": {} },
    locals: {
      MyId: "${terraform_data.Queue.id /* why */}",
      long: "${resource.terraform_data.Queue.id}-${local.MyId}-${var.my-Region}",
      keyed: { "${local.MyId}": "terraform_data.Queue $${local.MyId}" },
      loop: "${[for local in [] : local.MyId]}",
    },
    output: { Url_0A1B2C3D: { value: "${local.MyId}", depends_on: ["${terraform_data.Queue}"] } },
  });
  const text = (files["main.tf"] + files["outputs.tf"]).replace(/\s+/g, " ");
  for (const expected of [
    "# why my_id = terraform_data.queue.id",
    '"${resource.terraform_data.queue.id}-${local.my_id}-${var.my-Region}"',
    '(local.my_id) = "terraform_data.Queue $${local.MyId}"',
    "[for local in [] : local.MyId]",
    'output "Url_0A1B2C3D" { value = local.my_id depends_on = [terraform_data.queue] }',
  ])
    expect(text).toContain(expected);
  expect(files["moved.tf"].match(/moved/g)).toHaveLength(1);
});

test.each([
  ["a_override.tf", 'resource "terraform_data" "Queue" {}\n'],
  ["override.tf.json", '{"resource":{"terraform_data":{"Queue":{}}}}'],
  ["tests/a.tftest.hcl", 'run "a" { assert { condition = terraform_data.Queue.id != "" } }'],
])("what %s names keeps its name", async (file, text) => {
  const { names, warnings } = await renamed(constructs("Queue", "Topic"), { files: { [file]: text } });
  expect(names).toEqual({ Topic: "topic" });
  expect(warnings).toMatchObject([{ at: { file: expect.stringContaining(file) } }]);
});

test("an expression that can't be read is reported with its place", async () => {
  await expect(renamed({ locals: { MyId: "${oops" } })).rejects.toThrow(
    /cdk.tf.json:1:\d+: error: locals.MyId/,
  );
});

test("stacks that were never deployed get no moves and keep no old name", () => {
  const stack = (name: string, json: object) => ({
    name,
    source: folderWith(),
    configuration: convert(
      parseJson({ file: name, text: JSON.stringify(json) }),
      fileShape({ outline: () => ({ attributes: [], blocks: {}, blockLike: {} }) }),
    ),
  });
  const input = "cross-stack-reference-input-base";
  const stacks = renameStacks(
    [
      stack("base", {
        ...constructs("a/Queue"),
        output: { "cross-stack-output-x": { value: "${terraform_data.a_Queue_0A1B2C3D.id}" } },
      }),
      stack("web", {
        data: { terraform_remote_state: { [input]: {} } },
        output: {
          a_url_0A1B2C3D: {
            value: `\${data.terraform_remote_state.${input}.outputs["cross-stack-output-x"]}`,
          },
        },
      }),
    ],
    { moved: false },
  );
  const text = JSON.stringify(
    stacks.map(({ configuration }) => configuration.blocks.map(({ block }) => block)),
    (key, value) => (key === "path" ? undefined : value),
  );
  expect(text).not.toMatch(/0A1B2C3D|cross-stack|moved/);
  expect(text).toContain("${data.terraform_remote_state.base.outputs.a_queue_id}");
});

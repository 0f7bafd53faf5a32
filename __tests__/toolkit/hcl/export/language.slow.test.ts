import { join } from "node:path";
import { exportHcl, verifyExport } from "../../../../src/toolkit/hcl/export";
import { filesIn, folderWith } from "../../../helpers/folders";
import { succeed } from "../../../helpers/run";

const write = (json: object) => ({ "cdk.tf.json": JSON.stringify(json) });

test("moves, imports, conditions, connections, scoped data and a local upstream plan the same", async () => {
  const before = {
    resource: { terraform_data: { old: { input: "kept" } } },
    output: { greeting: { value: "hello" } },
  };
  const root = folderWith({ "up/cdk.tf.json": JSON.stringify(before) });
  await succeed(["terraform", "apply", "-auto-approve"], { cwd: join(root, "up") });

  const upstream = { backend: "local", config: { path: "terraform.tfstate" } };
  const holds = (condition: string) => [{ condition, error_message: 'Broken: "${path.module}".' }];
  const from = folderWith({
    "terraform.tfstate": filesIn(root)["up/terraform.tfstate"],
    "extra.tf": 'locals {\n  extra = "beside"\n}\n',
    ...write({
      terraform: { required_version: ">= 1.10" },
      data: { terraform_remote_state: { up: upstream } },
      moved: [{ from: "terraform_data.old", to: "terraform_data.renamed" }],
      import: [{ for_each: '${toset(["a"])}', to: "terraform_data.adopted[each.key]", id: "id-${each.key}" }],
      check: {
        up: {
          data: { terraform_remote_state: { scoped: upstream } },
          assert: holds('${data.terraform_remote_state.scoped.outputs.greeting == "hello"}'),
        },
      },
      resource: {
        terraform_data: {
          renamed: {
            input: "kept",
            lifecycle: {
              precondition: holds('${local.extra != ""}'),
              postcondition: holds('${self.input == "kept"}'),
            },
          },
          adopted: { for_each: { a: 1 }, lifecycle: { ignore_changes: "all" } },
          remote: {
            count: 2,
            input: "${data.terraform_remote_state.up.outputs.greeting}-${count.index}",
            connection: { type: "ssh", host: "${self.input}.invalid" },
            provisioner: [{ "remote-exec": { inline: ["true"], on_failure: "continue" } }],
          },
        },
      },
    }),
  });
  const out = folderWith();
  expect(await verifyExport(await exportHcl({ from, out }))).toEqual([
    { stack: expect.anything(), status: "same" },
  ]);
  await succeed(["terraform", "fmt", "-check", "-diff", out]);

  // A plan shows none of these.
  const text = Object.values(filesIn(out)).join("\n");
  expect(text).toMatch(/connection \{\n +type = "ssh"\n +host = "\$\{self.input\}.invalid"/);
  expect(text).toMatch(/on_failure += continue\n/);
  expect(text).toMatch(/ignore_changes = all\n/);
});

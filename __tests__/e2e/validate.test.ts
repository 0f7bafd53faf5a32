import { cpSync } from "node:fs";
import { join } from "node:path";
import { fixture, folderWith } from "../helpers/folders";
import { run, succeed } from "../helpers/run";
import { siteFile, synth } from "../helpers/stacks";

const existing = {
  network: {
    existing: {
      vpc: "vpc-0123456789abcdef0",
      subnets: ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"],
    },
  },
  storage: { existing: { fileSystem: "fs-0123456789abcdef0", securityGroup: "sg-0123456789abcdef0" } },
};

test("every stack of the sample sites passes terraform validate", async () => {
  // One root with each stack as a child module: validate is nearly all provider start-up, paid once this way.
  const sites = {
    small: fixture("sites/small.yaml"),
    large: fixture("sites/large.yaml"),
    existing: siteFile(existing),
  };
  const module = {};
  const folders = {};
  for (const [site, file] of Object.entries(sites)) {
    for (const [name, stack] of Object.entries(await synth(file))) {
      module[`${site}-${name}`] = { source: `./${site}-${name}` };
      folders[`${site}-${name}`] = stack.folder;
    }
  }
  const cwd = folderWith({ "main.tf.json": JSON.stringify({ module }) });
  for (const [name, folder] of Object.entries<string>(folders))
    cpSync(folder, join(cwd, name), { recursive: true });

  await succeed(["terraform", "init", "-backend=false"], { cwd });
  const { diagnostics } = JSON.parse((await run(["terraform", "validate", "-json"], { cwd })).stdout);
  expect(Object.keys(module).length).toBeGreaterThanOrEqual(20);
  expect(diagnostics.filter(({ summary }) => summary !== "Backend configuration ignored")).toEqual([]);
});

import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { packagePath } from "../../src/support/package";
import { folderWith } from "../helpers/folders";
import { mirrorform, run, succeed } from "../helpers/run";
import { readStack } from "../helpers/stacks";

/** A copy of an example, with links to just the packages that it lists. */
function installed(name: string) {
  const cwd = folderWith();
  cpSync(packagePath("examples", name), cwd, {
    recursive: true,
    filter: (path) => !path.endsWith(`${name}/node_modules`),
  });
  for (const each of Object.keys(JSON.parse(readFileSync(join(cwd, "package.json"), "utf8")).dependencies)) {
    const link = join(cwd, "node_modules", each);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(each === "mirrorform" ? packagePath() : packagePath("node_modules", each), link);
  }
  return cwd;
}

test("both examples synthesize, and the stacks that they add pass terraform validate", async () => {
  const [apps, own] = [installed("apps"), installed("own-stack")];
  await succeed([packagePath("node_modules/.bin/cdktf"), "synth"], { cwd: apps });
  expect(await mirrorform(["synth"], { cwd: own })).toMatchObject({ status: 0 });
  const added = {
    cache: join(apps, "cdktf.out/stacks/prod-cache"),
    hcl: join(apps, "cdktf.out/stacks/prod-addresses"),
    typescript: join(own, "cdktf.out/stacks/prod-addresses"),
  };
  const debian = "${data.terraform_remote_state.delivery.outputs.url}/debian/";
  expect(readStack(added.hcl).json.module.addresses.urls).toEqual({
    debian,
    "in-cluster": "${data.terraform_remote_state.cache.outputs.url}",
  });
  expect(readStack(added.typescript).resources("aws_ssm_parameter").debian.insecure_value).toBe(debian);

  // One root with each stack as a child module, so that each provider starts once.
  const cwd = folderWith();
  for (const [name, folder] of Object.entries(added)) cpSync(folder, join(cwd, name), { recursive: true });
  const module = Object.fromEntries(Object.keys(added).map((name) => [name, { source: `./${name}` }]));
  writeFileSync(join(cwd, "main.tf.json"), JSON.stringify({ module }));
  await succeed(["terraform", "init", "-backend=false"], { cwd });
  const { diagnostics } = JSON.parse((await run(["terraform", "validate", "-json"], { cwd })).stdout);
  expect(diagnostics.filter(({ summary }) => summary !== "Backend configuration ignored")).toEqual([]);
});

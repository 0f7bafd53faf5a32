import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { providersOfApps } from "../../src/sandbox/apps";
import { loadSite } from "../../src/mirror/site/load";
import { groupFolder } from "../../src/sandbox/toolchain/install";
import { folderWith } from "../helpers/folders";
import { mirrorform } from "../helpers/run";

const SITE = `
name: example
mirrors: { debian: }
stages: { dev: { account: "123456789012", region: us-east-1 } }
`;
const CACHE_APP = "apps: { cache: { source: 'mirrorform:kubernetes-cache' } }";

test("an app's providers are found however they are spelt, and past an app that is broken", async () => {
  const folder = folderWith({
    "site.yaml": `${SITE}apps: { broken: { source: ./missing }, own: { source: ./own } }`,
    "own/main.tf": `
      terraform {
        required_providers {
          k8s = { source = "registry.terraform.io/HashiCorp/kubernetes" }
        }
      }
      resource "random_id" "a" {}
    `,
  });
  const providers = await providersOfApps(loadSite(join(folder, "site.yaml")));
  expect(providers.sort()).toEqual(["hashicorp/kubernetes", "hashicorp/random"]);
});

test("the Kubernetes provider is installed only for a site that has an app for it", async () => {
  const cache = folderWith();
  mkdirSync(join(cache, "tools"));
  for (const name of ["terraform", "providers", "emulator"] as const)
    symlinkSync(groupFolder(name), join(cache, "tools", basename(groupFolder(name))));
  const bin = folderWith();
  // An installer that succeeds and brings nothing.
  symlinkSync("/bin/true", join(bin, "micromamba"));
  const env = { ...process.env, MIRRORFORM_CACHE: cache, PATH: [bin, process.env.PATH].join(delimiter) };
  const installed = join(cache, "tools", basename(groupFolder("kubernetes-provider")));
  const configFor = async (site: string) => {
    const command = ["sandbox", "--", "sh", "-c", 'cat "$TF_CLI_CONFIG_FILE"'];
    const { status, stdout } = await mirrorform(command, { cwd: folderWith({ "site.yaml": site }), env });
    expect(status).toBe(0);
    return stdout;
  };

  await configFor(SITE);
  expect(existsSync(installed)).toBe(false);
  expect(await configFor(SITE + CACHE_APP)).toContain(installed);
});

test("any other provider is named, and not downloaded", async () => {
  const cwd = folderWith({ "main.tf": 'resource "random_id" "a" {}' });
  const { status, stderr } = await mirrorform(["sandbox", "--", "terraform", "init", "-no-color"], { cwd });
  expect(status).toBe(1);
  expect(stderr).toMatch(/hashicorp\/random\s+was\s+not\s+found\s+in\s+any\s+of\s+the\s+search\s+locations/);
});

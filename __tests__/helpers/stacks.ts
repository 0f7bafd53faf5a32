import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { folderWith } from "./folders";

/** A site file with one stage, `dev`, and these settings on top. */
export function siteFile(settings: object = {}) {
  const site = {
    name: "shop",
    mirrors: { debian: null },
    stages: { dev: { account: "123456789012", region: "us-east-1" } },
    ...settings,
  };
  return join(folderWith({ "site.yaml": stringify(site) }), "site.yaml");
}

export function readStack(folder: string) {
  const text = readFileSync(join(folder, "cdk.tf.json"), "utf8");
  const json = JSON.parse(text);
  return { folder, text, json, resources: (type: string) => json.resource?.[type] ?? {} };
}

/** A real synth, since cdktf's own test helper skips validation. Gives each stack by name. */
export async function synth(file: string) {
  // Loaded here, so that a test that only wants a site file does not wait for cdktf.
  const { addStage, loadSite, synthesize } = await import("../../src");
  const out = folderWith();
  const names = await synthesize(
    (app) => loadSite(file).stages.forEach((stage) => addStage(app, stage)),
    out,
  );
  return Object.fromEntries(names.map((name) => [name, readStack(join(out, "stacks", name))]));
}

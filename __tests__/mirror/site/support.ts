import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UserError } from "../../../src/support/errors";
import { loadSite } from "../../../src/mirror/site/load";

const folder = mkdtempSync(join(tmpdir(), "mirrorform-site-"));
const file = join(folder, "site.yaml");
afterAll(() => rmSync(folder, { recursive: true }));

export function load(content: string | Buffer) {
  writeFileSync(file, content);
  return loadSite(file);
}

/** The lines of the refusal, each as `line:column: message fix`. */
export function mistakes(content: string | Buffer): string[] {
  try {
    load(content);
    return [];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return error.message.split("\n").map((line) => line.replace(`${file}:`, "").replace(" error:", ""));
  }
}

/** A valid site, with `extra` on line 1. A key that it gives replaces the usual one. */
export function siteWith(extra: string): string {
  const usual = [
    "name: test",
    "mirrors: [debian]",
    'account: "123456789012"',
    "region: us-east-1",
    "stages: { dev: }",
  ];
  const given = (line: string) => `\n${extra}`.includes(`\n${line.split(":")[0]}:`);
  return [extra, ...usual.filter((line) => !given(line)), ""].join("\n");
}

export const stageWith = (extra: string) => load(siteWith(extra)).stages[0];

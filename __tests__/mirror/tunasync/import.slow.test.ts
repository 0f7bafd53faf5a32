import { join } from "node:path";
import { loadSite } from "../../../src/mirror/site/load";
import { fixture, folderWith } from "../../helpers/folders";
import { mirrorform } from "../../helpers/run";

test("the command prints only YAML, and names the secrets to create on standard error", async () => {
  const { status, stdout, stderr } = await mirrorform(["import", "tunasync", fixture("import/worker.conf")]);
  expect(status).toBe(0);
  const site = `name: shop\nstages: { dev: { account: "123456789012", region: us-east-1 } }\n${stdout}`;
  expect(loadSite(join(folderWith({ "site.yaml": site }), "site.yaml")).stages[0].mirrors).toHaveLength(3);
  expect(stderr).toMatch(/worker\.conf:19: warning: .*\/mirrorform\/debian\/rsync-password/);
  expect(stderr).toMatch(/worker\.conf:33: warning: "Robots.OS": mirror_subdir is left out/);
  expect(stdout + stderr).not.toContain("open-sesame");
});

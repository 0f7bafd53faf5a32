import { join } from "node:path";
import { filesIn, folderWith } from "../helpers/folders";
import { counted, local, projectOf, stackOf, timesMade } from "../toolkit/engine/project";

test("inside a sandbox, no command reads or writes a project's real state", async () => {
  const [real, sandbox, log] = [folderWith(), folderWith(), join(folderWith(), "log")];
  const shop = projectOf({ shop: stackOf(local(join(real, "shop.tfstate")), { it: counted(log) }) });
  await shop.run("apply --yes");
  const before = filesIn(real);

  Object.assign(shop.env, { MIRRORFORM_SANDBOX: sandbox, MIRRORFORM_WORK_DIR: sandbox });
  expect(await shop.run("resources")).not.toContain("terraform_data.it");
  await shop.run("apply --yes");
  expect(timesMade(log)).toBe(2);
  await shop.run("destroy --yes");
  expect(filesIn(real)).toEqual(before);

  shop.edit({ shop: stackOf({ http: {} }) });
  expect(await shop.fail("apply --yes")).toContain("which the sandbox can't stand in for");
});

import { rmSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { loadSite } from "../../../src/mirror/site/load";
import { folderWith } from "../../helpers/folders";
import { siteWith } from "../site/support";

test("a lock file that also pins a release before v0.9.3 opens", () => {
  const [old, current] = ["a", "b"].map((digit) => ({ sha256: digit.repeat(64) }));
  const lock = JSON.stringify({
    formatVersion: 1,
    tunasync: { "v0.8.0 arm64": old, "v0.9.3 arm64": current },
  });
  const folder = folderWith({ "site.yaml": siteWith(""), "mirrorform.lock.json": lock });
  expect(loadSite(join(folder, "site.yaml")).stages[0].tunasync.sha256).toEqual({ arm64: current.sha256 });
});

test("a stage in China that is pinned but has lost its archive gets it again", async () => {
  // Only the project's own address leaves such a stage's hosts with nowhere to turn, so that is stood in for.
  const body = gzipSync("tunasync");
  jest.doMock("../../../src/support/sources/download", () => ({
    download: async () => ({ ok: true, body }),
  }));
  const { pinIfUnpinned } = jest.requireActual("../../../src/mirror/tunasync/pin");

  const domain = { name: "mirror.example.cn", zone: "example.cn", iamCertificateId: "ASCAEXAMPLEEXAMPLE123" };
  const site = siteWith(`region: cn-northwest-1\ndomain: ${JSON.stringify(domain)}`);
  const file = join(folderWith({ "site.yaml": site }), "site.yaml");
  const pin = () => pinIfUnpinned(loadSite(file), loadSite(file).stages[0]);
  const { kept } = await pin();
  expect(await pin()).toBeUndefined();
  rmSync(kept[0]);
  await pin();
  expect(loadSite(file).warnings).toEqual([]);
});

import { rmSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { loadSite } from "../../../src/mirror/site/load";
import { siteFile } from "../../helpers/stacks";

test("a stage in China that is pinned but has lost its archive gets it again", async () => {
  // Only the project's own address leaves such a stage's hosts with nowhere to turn, so that is stood in for.
  const body = gzipSync("tunasync");
  jest.doMock("../../../src/support/sources/download", () => ({
    download: async () => ({ ok: true, body }),
  }));
  const { pinIfUnpinned } = jest.requireActual("../../../src/mirror/tunasync/pin");

  const domain = { name: "mirror.example.cn", zone: "example.cn", iamCertificateId: "ASCAEXAMPLEEXAMPLE123" };
  const file = siteFile({ stages: { dev: { account: "123456789012", region: "cn-northwest-1", domain } } });
  const pin = () => pinIfUnpinned(loadSite(file), loadSite(file).stages[0]);
  const { kept } = await pin();
  expect(await pin()).toBeUndefined();
  rmSync(kept[0]);
  await pin();
  expect(loadSite(file).warnings).toEqual([]);
});

import { UserError } from "../../src/support/errors";
import { pinForRelease } from "../../src/operations/pin";
import { loadSite } from "../../src/mirror/site/load";
import { download } from "../../src/support/sources/download";
import { siteFile } from "../helpers/stacks";

// The release's own address is a real host.
jest.mock("../../src/support/sources/download");
beforeEach(() => {
  jest
    .mocked(download)
    .mockReset()
    .mockRejectedValue(new UserError({ message: "It is unreachable." }));
  process.env.MIRRORFORM_SANDBOX = "";
});

test("a release goes on when tunasync can't be pinned, and says so", async () => {
  const onEvent = jest.fn();
  await pinForRelease(loadSite(siteFile({})), { onEvent });
  expect(onEvent.mock.calls).toMatchObject([
    [{ level: "warning", text: expect.stringMatching(/unreachable/) }],
  ]);
});

test("a release in China stops instead, since its hosts could not boot", async () => {
  const domain = { name: "mirror.example.cn", zone: "example.cn", iamCertificateId: "ASCAEXAMPLEEXAMPLE123" };
  const file = siteFile({ stages: { dev: { account: "123456789012", region: "cn-northwest-1", domain } } });
  await expect(pinForRelease(loadSite(file), {})).rejects.toThrow("It is unreachable.");
});

test("the sandbox downloads nothing", async () => {
  process.env.MIRRORFORM_SANDBOX = "/sandbox";
  await pinForRelease(loadSite(siteFile({})), {});
  expect(download).not.toHaveBeenCalled();
});

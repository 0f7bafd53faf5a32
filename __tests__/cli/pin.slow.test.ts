import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { loadSite } from "../../src/mirror/site/load";
import { filesIn } from "../helpers/folders";
import { mirrorform } from "../helpers/run";
import { siteFile } from "../helpers/stacks";

const archives = {};
const server = createServer(({ url }, response) =>
  response.writeHead(archives[url] ? 200 : 404).end(archives[url]),
);
beforeAll(() => new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve)));
afterAll(() => server.close());

const sha256 = (path: string) => createHash("sha256").update(archives[path]).digest("hex");

test("pin records each architecture's archive, and never replaces a pin unasked", async () => {
  const url = `http://127.0.0.1:${server.address().port}/{arch}`;
  const file = siteFile({ tunasync: { url }, workers: { instanceType: "m7i.large" } });
  const pin = (...flags: string[]) => mirrorform(["pin", "--site", file, ...flags]);
  expect(loadSite(file).warnings).toMatchObject([{ fix: "Run mirrorform pin." }]);

  archives["/arm64"] = gzipSync("arm");
  archives["/amd64"] = Buffer.from("<html>Sign in</html>");
  expect(await pin()).toMatchObject({ status: 1, stderr: expect.stringContaining("not a tar.gz") });
  expect(Object.keys(filesIn(dirname(file)))).toEqual(["site.yaml"]);

  archives["/amd64"] = gzipSync("amd");
  expect(await pin()).toMatchObject({ status: 0 });
  const first = { arm64: sha256("/arm64"), amd64: sha256("/amd64") };
  expect(loadSite(file)).toMatchObject({ warnings: [], stages: [{ tunasync: { sha256: first } }] });

  archives["/amd64"] = gzipSync("changed");
  expect(await pin()).toMatchObject({ status: 1, stderr: expect.stringContaining("--update") });
  expect(loadSite(file).stages[0].tunasync.sha256).toEqual(first);
  await pin("--update");
  expect(loadSite(file).stages[0].tunasync.sha256.amd64).toBe(sha256("/amd64"));
});

import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { pinTunasync } from "../../../src/mirror/tunasync/pin";
import { loadSite } from "../../../src/mirror/site/load";
import { sha256 as checksum } from "../../../src/support/hash";
import { TunasyncPins } from "../../../src/mirror/tunasync/checksums";
import { folderWith } from "../../helpers/folders";
import { siteFile, synth } from "../../helpers/stacks";

const archive = gzipSync("tunasync");
const domain = { name: "mirror.example.cn", zone: "example.cn", iamCertificateId: "ASCAEXAMPLEEXAMPLE123" };
const inChina = (settings = {}) =>
  siteFile({ stages: { dev: { account: "123456789012", region: "cn-northwest-1", domain } }, ...settings });

test("without the archive, a stage in China synthesizes, says what to run and never names GitHub", async () => {
  const file = inChina();
  expect(loadSite(file).warnings).toMatchObject([{ fix: expect.stringContaining("mirrorform pin") }]);
  const userData = Object.values(await synth(file)).flatMap(({ json }) => Object.values(json.locals ?? {}));
  expect(userData.filter((text) => /s3:.*archives\//.test(text))).toHaveLength(2);
  expect(userData.join()).not.toMatch(/github/i);
});

test("pin keeps the archive, and each group that installs it gets it from the config bucket", async () => {
  const server = createServer((_, response) => response.end(archive));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${server.address().port}/tunasync.tar.gz`;
  const file = inChina({ tunasync: { url } });
  const { kept } = await pinTunasync(loadSite(file)).finally(() => server.close());
  expect(kept).toEqual([join(dirname(file), "vendor/tunasync", `${checksum(archive)}.tar.gz`)]);
  expect(loadSite(file).warnings).toEqual([]);

  const shipped = Object.values(await synth(file)).flatMap((stack) =>
    Object.values(stack.resources("aws_s3_object"))
      .filter(({ key }) => key.startsWith("archives/"))
      .map((object) => ({ ...object, stack })),
  );
  expect(shipped).toHaveLength(2);
  for (const { stack, key, bucket, source } of shipped) {
    expect(readFileSync(join(stack.folder, source))).toEqual(archive);
    const userData = JSON.stringify(stack.json.locals);
    expect(userData).toContain(`s3://${bucket}/${key}`);
    expect(userData).toContain(checksum(archive));
    expect(userData).not.toContain(url);
    expect(JSON.stringify(stack.json.data.aws_iam_policy_document)).toContain(`${bucket}/${dirname(key)}/*`);
  }
});

test("a kept file that is not the pinned archive is not shipped", () => {
  const folder = folderWith({
    "site.yaml": readFileSync(inChina()),
    [`vendor/tunasync/${checksum(archive)}.tar.gz`]: archive,
  });
  const file = join(folder, "site.yaml");
  const pins = new TunasyncPins(file);
  pins.set({ version: "v0.9.3" }, "arm64", checksum(archive));
  expect(loadSite(file).warnings).toEqual([]);
  writeFileSync(pins.archiveFile(checksum(archive)), "a pointer to a large file");
  const { warnings, stages } = loadSite(file);
  expect(warnings).toMatchObject([{ message: expect.stringContaining("no intact archive") }]);
  expect(stages[0].tunasync.archives).toEqual({});
});

test.each([
  ["python:3.13", true],
  ["tunathu/bandersnatch", true],
  ["docker.io/library/python", true],
  ["registry-1.docker.io/library/python", true],
  ["public.ecr.aws/docker/library/python:3.13", false],
  ["registry:5000/sync", false],
  ["localhost/sync", false],
])("the image %s is warned of in China, at its line: %s", (image, warned) => {
  const mirrors = { debian: { image } };
  const about = (file: string) => loadSite(file).warnings.filter(({ message }) => /Docker Hub/.test(message));
  expect(about(inChina({ mirrors }))).toMatchObject(warned ? [{ at: { line: 4 } }] : []);
  expect(about(siteFile({ mirrors }))).toEqual([]);
});

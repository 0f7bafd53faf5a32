import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { withManifest } from "../../../src/mirror/hosts/manifest";
import { download, python } from "./programs";
import { mirror, roles, stage, wiring } from "./support";

async function verify(files) {
  const folder = download(files);
  return { folder, ...(await python(folder, "lib/manifest.py", folder)) };
}

const before = roles.worker().config;
const after = roles.worker(stage({ mirrors: [mirror("other")] })).config;

test.each(Object.keys(roles))(
  "a %s accepts its set once Terraform has filled in the wiring",
  async (role) => {
    const placeholders = Object.fromEntries(
      Object.keys(wiring).map((key) => [key, `PLACEHOLDER.${key}.END`]),
    );
    const text = JSON.stringify(roles[role](stage(), placeholders).config);
    const filled = JSON.parse(text.replace(/PLACEHOLDER\.(\w+)\.END/g, (_, key) => wiring[key]));
    expect(await verify(filled)).toMatchObject({ status: 0, stderr: "" });
  },
);

test.each([
  ["the manifest came first", { ...before, "manifest.json": after["manifest.json"] }],
  ["the manifest is still to come", { ...after, "manifest.json": before["manifest.json"] }],
  ["a file is missing", Object.fromEntries(Object.entries(after).filter(([name]) => name !== "worker.conf"))],
  ["a file has grown", { ...after, "worker.conf": `${after["worker.conf"]}\n` }],
])("a set is refused when %s", async (_, files) => {
  expect(await verify(files)).toMatchObject({ status: 1, stderr: expect.stringContaining("worker.conf") });
});

test("scripts become executable, and files on their way out of S3 are dropped", async () => {
  const files = withManifest({ ...before, "site/deep/sync.sh": "e\u0301\r\n", "bin/empty": "" });
  const { folder, status } = await verify({ ...files, "site/deep/sync.sh": "é\r\n", "site/old/gone.sh": "" });
  const mode = (name) => statSync(join(folder, name)).mode & 0o777;
  expect(status).toBe(0);
  expect(["site/deep/sync.sh", "bin/empty", "worker.conf"].map(mode)).toEqual([0o755, 0o755, 0o644]);
  expect(existsSync(join(folder, "site/old"))).toBe(false);
});

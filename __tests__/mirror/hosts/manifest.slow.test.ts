import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { installed, uploaded } from "../../helpers/hosts";
import { download, python } from "./programs";
import { mirror, roles, stage } from "./support";

async function verify(files) {
  const folder = download(files);
  return { folder, ...(await python(folder, "code.zip", folder)) };
}

const worker = roles.worker();
const before = uploaded(worker);
const after = uploaded(roles.worker(stage({ mirrors: [mirror("other")] })));
const newCode = uploaded({ ...worker, code: { ...worker.code, "bin/job": "" } })["code.zip"];
const manifestWith = (changes) => JSON.stringify({ ...JSON.parse(before["manifest.json"]), ...changes });

test.each(Object.keys(roles))("a %s accepts its set, and unpacks its programs", async (role) => {
  const host = roles[role]();
  const { folder, ...result } = await verify(uploaded(host));
  expect(result).toMatchObject({ status: 0, stderr: "" });
  for (const [name, text] of Object.entries(installed(host)))
    if (name !== "__main__.py") expect(readFileSync(join(folder, name), "utf8")).toBe(text);
});

test.each([
  ["the manifest came first", "worker.conf", { ...before, "manifest.json": after["manifest.json"] }],
  ["the manifest is still to come", "worker.conf", { ...after, "manifest.json": before["manifest.json"] }],
  [
    "a file is missing",
    "worker.conf",
    Object.fromEntries(Object.entries(after).filter(([name]) => name !== "worker.conf")),
  ],
  ["a file has grown", "worker.conf", { ...after, "worker.conf": `${after["worker.conf"]}\n` }],
  ["the programs came first", "code.zip", { ...before, "code.zip": newCode }],
  ["the programs are not listed", "code.zip", { ...before, "manifest.json": manifestWith({ files: {} }) }],
  ["the manifest is newer", "version 2", { ...before, "manifest.json": manifestWith({ version: 3 }) }],
])("a set is refused when %s", async (_, reason, files) => {
  const { folder, ...result } = await verify(files);
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(reason) });
  expect(existsSync(join(folder, "bin"))).toBe(false);
});

test("scripts become executable, and files on their way out of S3 are dropped", async () => {
  const files = uploaded({ ...worker, config: { ...worker.config, "site/deep/sync.sh": "é\r\n" } });
  const { folder, status } = await verify({
    ...files,
    "site/old/gone.sh": "",
    "bin/job": "",
    "bin/old.py": "",
  });
  const mode = (name) => statSync(join(folder, name)).mode & 0o777;
  expect(status).toBe(0);
  expect(["site/deep/sync.sh", "bin/job", "worker.conf"].map(mode)).toEqual([0o755, 0o755, 0o644]);
  expect(readFileSync(join(folder, "bin/job"), "utf8")).toBe(worker.code["bin/job"]);
  expect(["site/old", "bin/old.py"].filter((name) => existsSync(join(folder, name)))).toEqual([]);
});

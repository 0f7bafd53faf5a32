import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { zipSync } from "fflate";
import { create } from "tar";
import { fetchArchive } from "../../../src/support/sources/archive";
import { filesIn, folderWith } from "../../helpers/folders";

const longName = `${"deep/".repeat(30)}main.tf`;
const file = join(folderWith(), "a.tar");
create({ file, sync: true, cwd: folderWith({ [longName]: "x".repeat(5000) }) }, ["."]);
const tar = readFileSync(file);

async function fetchBytes(body: Uint8Array) {
  process.env.MIRRORFORM_CACHE = folderWith();
  const server = createServer((_, response) => response.end(body));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    return await fetchArchive(new URL(`http://127.0.0.1:${server.address().port}/a`));
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

test("a tar with long names arrives whole", async () => {
  expect(filesIn((await fetchBytes(tar)).folder)).toEqual({ [longName]: "x".repeat(5000) });
});

test.each([
  ["a cut-off tar", tar.subarray(0, tar.indexOf("xxxx") + 1024)],
  ["a web page", Buffer.from("<html>".repeat(200))],
])("%s is refused", async (_, body) => {
  await expect(fetchBytes(body)).rejects.toThrow("is not a whole zip, tar or tar.gz archive");
});

test("an archive can't write outside its folder", async () => {
  await expect(fetchBytes(zipSync({ "../main.tf": Buffer.from("x") }))).rejects.toThrow("../main.tf");
});

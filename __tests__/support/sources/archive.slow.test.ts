import { execFileSync } from "node:child_process";
import { createServer } from "node:http";
import { zipSync } from "fflate";
import { fetchArchive } from "../../../src/support/sources/archive";
import { filesIn, folderWith } from "../../helpers/folders";

const longName = `${"deep/".repeat(30)}main.tf`;
const tar = execFileSync("tar", ["-c", "."], { cwd: folderWith({ [longName]: "x".repeat(5000) }) });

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

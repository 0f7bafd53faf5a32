import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fits } from "../../../src/mirror/on-demand/filler/signature";
import { folderWith } from "../../helpers/folders";
import { gpg, newKey } from "../../helpers/repositories/signing";

// In turn: two gpg that both start the agent can get in each other's way.
beforeAll(async () => {
  await newKey("rsa-key");
  await newKey("ed-key", "ed25519");
});

test.each([
  ["rsa-key", []],
  ["rsa-key", ["--armor", "--comment", "A comment", "--digest-algo", "SHA256"]],
  ["rsa-key", ["--armor", "--textmode"]],
  ["ed-key", []],
  ["ed-key", ["--armor", "--local-user", "rsa-key"]],
])("a signature by %s with %j is known to fit its own file, and to be of no other", async (key, flags) => {
  const file = join(folderWith({ index: "line\nother line\r\n" }), "index");
  await gpg("--local-user", key, ...flags, "--output", `${file}.sig`, "--detach-sign", file);
  const signature = readFileSync(`${file}.sig`);
  expect(fits("index.sig", signature, readFileSync(file))).toBe(true);
  // Two bytes are compared, so one other file in 65,536 would pass.
  const others = Array.from({ length: 20 }, (_, n) => fits("index.sig", signature, Buffer.from(`line ${n}`)));
  expect(others.filter((verdict) => verdict === false).length).toBeGreaterThanOrEqual(19);
  for (let length = 0; length < signature.length; length++)
    fits("index.sig", signature.subarray(0, length), Buffer.alloc(0));
});

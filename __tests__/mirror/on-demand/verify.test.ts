import { loadSite } from "../../../src/mirror/site/load";
import { verifySite } from "../../../src/operations/mirror/verify";
import { siteFile } from "../../helpers/stacks";
import { later, mirrorOf, npmPackage } from "./support";

// No pause before a second attempt.
jest.mock("node:timers/promises", () => ({
  setTimeout: () => new Promise((done) => setImmediate(done, true)),
}));

const withA = (url) => npmPackage(url, "a", { "1.0.0": "one" });

async function verified({ url, upstream }, kind, keys = {}) {
  const mirrors = { m: { kind, upstream: upstream.url, ...keys } };
  const {
    mirrors: [{ result, reason = "" }],
  } = await verifySite(loadSite(siteFile({ access: "public", mirrors })).stages[0], url);
  return `${result} ${reason}`;
}

test.each([
  ["npm", withA, { sample: "a" }, /^passed/],
  ["npm", withA, { sample: "b" }, /^failed .*has no b\./],
  ["npm", withA, {}, /^warning .*set its `sample`/],
  [
    "npm",
    (url) => ({ ...withA(url), "a/-/a-1.0.0.tgz": "two" }),
    { sample: "a" },
    /^failed .*502.*not what its index says/,
  ],
  ["files", { "a/b.txt": "b" }, { sample: "a/b.txt" }, /^passed/],
  ["files", {}, { sample: "a/b.txt" }, /^failed/],
])("verify of a mirror of %s (%#)", async (kind, files, keys, expected) => {
  expect(await verified(await mirrorOf(kind, files), kind, keys)).toMatch(expected);
});

test("a mirror that serves only what it has kept is a warning", async () => {
  const mirror = await mirrorOf("npm", withA);
  await verified(mirror, "npm", { sample: "a" });
  mirror.upstream.stop();
  later(61);
  expect(await verified(mirror, "npm", { sample: "a" })).toMatch(/^warning .*last fetch failed/);
});

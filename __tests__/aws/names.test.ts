import fc from "fast-check";
import { awsName, bucketName } from "../../src/aws/base/names";

const word = fc.oneof(
  fc.stringMatching(/^[a-z](-?[a-z0-9]){0,19}$/),
  fc.stringMatching(/^[a-z]{40}$/),
  fc.constantFrom("sg", "sthree", "amzn-s3-demo", "internal"),
);
const stage = (site: string, name: string) => ({ site, name, account: "012345678901" });

test("short names stay readable", () => {
  expect(awsName(stage("example", "dev"), "manager")).toBe("example-dev-manager");
  expect(bucketName(stage("example", "dev"), "state")).toBe("example-dev-state-012345678901");
});

test("names fit AWS's rules for any site and stage", () => {
  fc.assert(
    fc.property(word, word, (site, name) => {
      for (const [actual, limit] of [
        [awsName(stage(site, name), "database", 40), 40],
        [awsName(stage(site, name), "worker-100"), 64],
        [bucketName(stage(site, name), "packages"), 63],
      ] as const) {
        expect(actual).toMatch(/^(?!sg-|sthree-|amzn-)[a-z](-?[a-z0-9])+$/);
        expect(actual.length).toBeLessThanOrEqual(limit);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  [stage("a-b", "c"), stage("a", "b-c")],
  [stage("x".repeat(40), "dev"), stage("x".repeat(40), "prod")],
])("two stages never share a name", (one, other) => {
  expect(awsName(one, "database", 40)).not.toBe(awsName(other, "database", 40));
});

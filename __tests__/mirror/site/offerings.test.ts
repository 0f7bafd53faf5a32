import { load, siteWith } from "./support";

const advice = (extra: string) =>
  load(siteWith(extra))
    .warnings.filter(({ message }) => message.includes("offer"))
    .map(({ fix, at }) => [at.line, fix]);

test.each([
  ["eu-south-1", "Set workers.instanceType to m6g.large."],
  ["me-south-1", "Set manager.databaseType to cache.t3.micro."],
])("%s, which lacks a default type, gets a warning at its line that names another", (region, fix) => {
  expect(advice(`region: ${region}`)).toEqual([[1, fix]]);
});

test("there is no warning once the advice is taken, or in a region that has the defaults", () => {
  expect(advice("region: eu-south-1\nworkers: { instanceType: m6g.large }")).toEqual([]);
  expect(advice("region: me-south-1\nmanager: { databaseType: cache.t3.micro }")).toEqual([]);
  expect(advice("region: eu-central-1")).toEqual([]);
});

import { CATALOGUE, listCatalogue } from "../../../src/mirror/kinds/catalogue";
import { load, siteWith } from "../site/support";

const names = (filter?: string) => listCatalogue(filter).map(({ name }) => name);

test("forty or more mirrors can be added by name alone, and each is synced with rsync", () => {
  const { stages } = load(siteWith(`mirrors: [${names()}]`));
  expect(stages[0].mirrors.length).toBeGreaterThanOrEqual(40);
  for (const mirror of stages[0].mirrors) {
    expect(mirror.method).toMatch(/^(two-stage-)?rsync$/);
    expect(mirror.upstream).toMatch(/^rsync:\/\/[a-z0-9.-]+\/\S+\/$/);
    expect(mirror.every).toBeGreaterThanOrEqual(3600);
  }
});

test("an entry brings site settings and nothing else", () => {
  const keys = new Set([...CATALOGUE.values()].flatMap(Object.keys));
  expect([...keys].sort()).toEqual(["description", "every", "kind", "size", "upstream"]);
});

test("no name or upstream is listed twice", () => {
  expect(names()).toEqual([...CATALOGUE.keys()].sort());
  expect(new Set(listCatalogue().map(({ upstream }) => upstream)).size).toBe(CATALOGUE.size);
});

test.each([
  ["UBUNTU", ["ubuntu", "ubuntu-ports", "ubuntu-releases"]],
  ["perl", ["CPAN"]],
  ["apk", ["alpine"]],
  [".*", []],
])("the filter %j finds %j", (filter, found) => {
  expect(names(filter)).toEqual(found);
});

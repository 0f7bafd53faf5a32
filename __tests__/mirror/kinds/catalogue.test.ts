import { CATALOGUE, listCatalogue, ON_DEMAND_CATALOGUE } from "../../../src/mirror/kinds/catalogue";
import { load, siteWith } from "../site/support";

const names = (filter?: string) => listCatalogue(filter).map(({ name }) => name);

test("forty or more mirrors can be added by name alone, and each is synced with rsync", () => {
  const { stages } = load(siteWith(`mirrors: [${[...CATALOGUE.keys()]}]`));
  expect(stages[0].mirrors.length).toBeGreaterThanOrEqual(40);
  for (const mirror of stages[0].mirrors) {
    expect(mirror.method).toMatch(/^(two-stage-)?rsync$/);
    expect(mirror.upstream).toMatch(/^rsync:\/\/[a-z0-9.-]+\/\S+\/$/);
    expect(mirror.every).toBeGreaterThanOrEqual(3600);
  }
});

test("the registries are on demand by name alone, and the distributions by their method, all over HTTPS", () => {
  const registries = ["conda-forge", "crates", "go", "maven", "nodejs", "npm", "pypi", "rubygems", "rustup"];
  const distributions = ["alpine", "archlinux", "debian", "epel", "rocky", "ubuntu"].map(
    (name) => `${name}: { method: on-demand }`,
  );
  const { stages } = load(siteWith(`access: public\nmirrors: [${[...registries, ...distributions]}]`));
  expect(stages[0].mirrors).toHaveLength(15);
  for (const mirror of stages[0].mirrors) {
    expect(mirror).toMatchObject({
      method: "on-demand",
      upstream: expect.stringMatching(/^https:\/\/\S+\/$/),
    });
    expect([mirror.kind[0], mirror.size]).toEqual([expect.not.stringMatching("files"), undefined]);
  }
});

test("an entry brings site settings and nothing else", () => {
  const keys = new Set([...CATALOGUE.values()].flatMap(Object.keys));
  expect([...keys].sort()).toEqual(["description", "every", "kind", "size", "upstream"]);
});

test("no name or upstream is listed twice", () => {
  expect(names()).toEqual([...ON_DEMAND_CATALOGUE.keys()].sort());
  expect(new Set(listCatalogue().map(({ upstream }) => upstream)).size).toBe(names().length);
});

test.each([
  ["UBUNTU", ["ubuntu", "ubuntu-ports", "ubuntu-releases"]],
  ["perl", ["CPAN"]],
  ["apk", ["alpine"]],
  [".*", []],
])("the filter %j finds %j", (filter, found) => {
  expect(names(filter)).toEqual(found);
});

import fc from "fast-check";
import { purgePaths } from "../../src/operations/mirror/paths";

test.each([
  [["/a/b.deb", "/a/b.deb"], ["/a/b.deb"]],
  [["https://mirror.example.org/a/b?x=1#y"], ["/a/b"]],
  [["/a/b c/é#[1]100%"], ["/a/b%20c/%C3%A9%23%5B1%5D100%25"]],
  [["/a/b%20c:1@2"], ["/a/b%20c:1@2"]],
  [["/a/g%2b.deb"], ["/a/g%2b.deb", "/a/g+.deb", "/a/g%2B.deb"]],
  [["/a/b/c~1.deb", "/a/b/d%7e1.deb", "/a/b/e"], ["/a/b/*"]],
  [["/a/b%7E1/c/d"], ["/a/*"]],
  [
    ["/a/b/*", "/a/*", "/ab"],
    ["/a/*", "/ab"],
  ],
])("%j purges %j", (given, paths) => {
  expect(purgePaths(given).paths).toEqual(paths);
});

test("a path that had to be widened is named", () => {
  expect(purgePaths(["/a/b~1", "/c"]).widened).toEqual([{ given: "/a/b~1", path: "/a/*" }]);
});

const many = (count, ending) => Array.from({ length: count }, (_, index) => `/a/${index}/${ending}`);

test.each([
  ["a relative path", ["a/b"], "neither a path nor a URL"],
  ["an inner wildcard", ["/a/*.deb"], "before its end"],
  ["a path with ..", ["/a/../b"], "as a client asks"],
  ["a very long path", [`/${"é".repeat(700)}`], "longer than 4000"],
  ["everything", ["/*"], "the whole cache"],
  ["what widens to everything", ["/~a"], "the whole cache"],
  ["a 16th wildcard", many(16, "~"), "16 wildcards"],
  ["a 3001st path", many(3001, "b"), "3001 paths"],
])("%s is refused", (_, given, message) => {
  expect(() => purgePaths(given)).toThrow(message);
});

test("the limits themselves, and everything when asked for, are allowed", () => {
  expect(purgePaths(many(15, "*")).paths).toHaveLength(15);
  expect(purgePaths(many(3000, "b")).paths).toHaveLength(3000);
  expect(purgePaths(["/*", "/a"], { all: true }).paths).toEqual(["/*"]);
});

test("whatever a file's name, the purge covers it and holds nothing that CloudFront refuses", () => {
  const names = fc
    .oneof(fc.string(), fc.string({ unit: "grapheme" }))
    .map((name) => name.replace(/[%*?/]/g, ""));
  const covered = fc.property(names, (name) => {
    const [path] = purgePaths([`/a/x${name}`]).paths;
    expect(path).toMatch(/^[\w$&'()*+,./:;=@!%-]+$/);
    expect(decodeURIComponent(path)).toBe(name.includes("~") ? "/a/*" : `/a/x${name}`);
  });
  fc.assert(covered, { seed: 20261225 });
});

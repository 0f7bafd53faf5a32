import { formatAddress, parseAddress } from "../../../../src/toolkit/hcl/source/address";
import { versionPicker } from "../../../../src/toolkit/hcl/source/versions";

test.each([
  ["github.com/org/repo//a/b?ref=v1", "git::https://github.com/org/repo.git//a/b?ref=v1"],
  ["git@example.org:org/repo.git//a/", "git::git@example.org:org/repo.git//a"],
  ["git::ssh://git:secret@example.org:22/r?depth=1&ref=a/b", "git::ssh://git@example.org:22/r?ref=a/b"],
  ["git::https://me:secret@example.org/r.git", "git::https://example.org/r.git"],
  ["git::file:///srv/repo//m?ref=v1", "git::file:///srv/repo//m?ref=v1"],
  ["Example.org/ns/name/aws//modules/x@~> 1.2", "example.org/ns/name/aws//modules/x"],
])("%s is called as %s", (source, called) => {
  expect(formatAddress(parseAddress(source))).toBe(called);
});

test.each([
  ["git::--upload-pack=x", /not a module source/],
  ["git::ssh://-oOption/x", /not a module source/],
  ["git::ext::true", /not a module source/],
  ["git::https://me:sec/ret@example.org/r//../x", /^(?!.*sec\/ret)/],
  ["git::file:///r//a/../../b", /leaves the repository/],
  ["git::ssh://example.org/r?sshkey=abc", /ssh-agent/],
])("%s is refused", (source, message) => {
  expect(() => parseAddress(source)).toThrow(message);
});

test.each([
  [undefined, "2.0.0"],
  ["~> 1.2", "1.10.0"],
  ["~> 1.2.0", "1.2.5"],
  [">= 1, < 2, != 1.10.0", "1.2.5"],
  ["1.2", "1.2.0"],
  ["3.0.0-rc1", "3.0.0-rc1"],
  ["> 2.0.0", undefined],
])("the constraint %s picks %s", (constraint, version) => {
  expect(versionPicker(constraint)(["1.2.0", "1.10.0", "2.0.0", "1.2.5", "3.0.0-rc1"])).toBe(version);
});

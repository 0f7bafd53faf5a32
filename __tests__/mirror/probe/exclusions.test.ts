import { exclusionsOf } from "../../../src/mirror/probe/exclusions";

test("a mirror's exclusions are the patterns of exclude, its file and rsync's options", () => {
  const mirror = {
    exclude: ["a"],
    excludeFile: "./list",
    shipped: { list: "# comment\nb\n- c\n+ kept\n" },
    rsync: { options: ["--exclude=d", "--exclude", "e", "--filter=- f", "--bwlimit=1m"] },
  };
  expect(exclusionsOf(mirror)).toEqual([..."abcdef"]);
});

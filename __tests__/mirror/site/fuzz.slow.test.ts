import fc from "fast-check";
import { mistakes, siteWith } from "./support";

test("a password is refused and never printed, wherever its URL stands and whatever it holds", () => {
  const places = [
    "mirrors:\n  a:\n    upstream: URL",
    "mirrors: { a: { upstream: URL } }",
    'mirrors: { a: { upstream: "URL" } }',
    "mirrors:\n  debian:\n    command: fetch URL",
    "mirrors: [URL]",
    "mirrors: URL",
    "mirrors:\n  a: URL",
    "tunasync:\n  url: URL",
    "tags:\n  URL: x",
    "tags:\n  source: URL",
    "stages:\n  URL:",
    "stages:\n  dev:\n    mirrors: URL",
    "alerts:\n  email: URL",
    "URL: x",
    'region: "URL',
  ];
  const marks = fc.array(fc.constantFrom(..."@:/,#[]{}\\'\"*&!%?= "), { maxLength: 2 });
  fc.assert(
    fc.property(fc.constantFrom(...places), marks, marks, (place, first, second) => {
      const url = `rsync://me:HUNTER${first.join("")}HUNTER${second.join("").trim()}HUNTER@host/module/`;
      const report = mistakes(siteWith(place.replace("URL", url))).join("\n");
      // A space ends a URL: what remains may be a comment, or valid words of a command.
      expect(report !== "" || url.includes(" ")).toBe(true);
      expect(report).not.toMatch(/HUNTER/i);
    }),
    { seed: 1, numRuns: 600 },
  );
});

test("a damaged file is loaded or refused with a place, and never crashes", () => {
  const clean = siteWith(
    "mirrors:\n  epel: &e { every: 6h, kind: [yum] }\n  debian: *e\nservers:\n  min: 2\ntags: { a: b }",
  );
  const pieces = [..."[]{}:,-?*&!|>#'\"\n\t ~", "<<: ", "!!omap ", "!!set ", "\n---\n", "\n- ", ""];
  const edit = fc.tuple(fc.nat(clean.length), fc.nat(6), fc.constantFrom(...pieces));
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
      const text = edits.reduce(
        (text, [at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut),
        clean,
      );
      for (const line of mistakes(text)) expect(line).toMatch(/^\d+:\d+: /);
    }),
    { seed: 1, numRuns: 600 },
  );
});

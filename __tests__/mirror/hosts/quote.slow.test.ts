import fc from "fast-check";
import { shellWord } from "../../../src/mirror/hosts/quote";
import { awkwardText, bashArguments, SEED } from "./support";

test("any text is one bash word, on one line of ASCII", () => {
  const texts = ["", "~", "a=~", "\x01a", ...fc.sample(awkwardText, { seed: SEED, numRuns: 2000 })];
  const words = texts.map(shellWord);
  expect(words.join("")).toMatch(/^[ -~]*$/);
  expect(bashArguments(words)).toEqual(texts);
});

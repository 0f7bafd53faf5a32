import { join } from "node:path";
import { loadTokens } from "../../src/server/tokens";
import { folderWith } from "../helpers/folders";

const [A, B] = ["a".repeat(20), "b".repeat(20)];
const fileWith = (text) => join(folderWith({ tokens: text }), "tokens");

test("with none configured, each start makes a new applying token", () => {
  const { made, holderOf } = loadTokens({});
  expect(holderOf(`Bearer ${made}`).role).toBe("apply");
  expect(holderOf(`Bearer ${loadTokens({}).made}`)).toBeUndefined();
});

test("a reading token alone makes a server on which nothing can be applied", () => {
  expect(loadTokens({ MIRRORFORM_READ_TOKEN: A }).made).toBeUndefined();
});

test("a file names its tokens, however it was saved", () => {
  const { holderOf } = loadTokens({}, fileWith(`\uFEFFapply ${A} release \r\n# wall\r\n\r\n\tread ${B}\r\n`));
  expect(holderOf(`bearer ${A}`)).toEqual({ role: "apply", name: "release" });
  expect(holderOf(`Bearer ${B}`)).toEqual({ role: "read", name: "read" });
  expect([holderOf(A), holderOf("Bearer "), holderOf(undefined)]).toEqual([undefined, undefined, undefined]);
});

test.each([
  ["UTF-16", Buffer.from(`\uFEFFread ${B}\r\napply ${A} josé@example.org\r\n`, "utf16le")],
  ["CR line ends", `read ${B}\rapply ${A} josé@example.org\r`],
])("a name may be a person's, in a file with %s", (_, content) => {
  expect(loadTokens({}, fileWith(content)).holderOf(`Bearer ${A}`).name).toBe("josé@example.org");
});

test.each([
  [`apply ${A} <b>`, ":1: error: A name is"],
  [`read ${A}\napply ${A}`, ":2: error: This token is given twice"],
  [`\n${A} apply`, ":2: error: This line is not"],
  ["apply short", ":1: error: A token is 20"],
  ["# nothing", "There is no token"],
])("a mistake in the file is told by its line, without the token: %j", (text, message) => {
  expect(() => loadTokens({}, fileWith(text))).toThrow(message);
  expect(() => loadTokens({}, fileWith(text))).not.toThrow(A);
});

test("an empty variable or a missing file stops the server", () => {
  expect(() => loadTokens({ MIRRORFORM_APPLY_TOKEN: "" })).toThrow("MIRRORFORM_APPLY_TOKEN: error");
  expect(() => loadTokens({}, join(folderWith(), "none"))).toThrow("Can't read the tokens");
});

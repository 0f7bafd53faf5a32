import { decodeText } from "../../src/support/encoding";

const marked = "\uFEFFcafé\r\n";

test.each([
  ["UTF-8", Buffer.from(marked)],
  ["UTF-16", Buffer.from(marked, "utf16le")],
  ["big-endian UTF-16", Buffer.from(marked, "utf16le").swap16()],
])("%s is read without its byte order mark, and with Unix line ends", (_, bytes) => {
  expect(decodeText(bytes, "a.txt")).toBe("café\n");
});

test("invalid bytes are refused, and so is UTF-16 where only UTF-8 will do", () => {
  expect(() => decodeText(Buffer.from("café", "latin1"), "a.txt")).toThrow(
    "a.txt: error: This is not UTF-8 or UTF-16 text. Save it as UTF-8.",
  );
  expect(() => decodeText(Buffer.from(marked, "utf16le"), "a.json", { encoding: "UTF-8" })).toThrow(
    "This is not UTF-8 text.",
  );
});

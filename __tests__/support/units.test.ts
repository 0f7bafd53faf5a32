import { parseDuration, parseRate, parseSize } from "../../src/support/units";

test.each([
  ["1h 30m", 5400],
  ["1.5 days", 129600],
  ["2w", 1209600],
  ["Daily", 86400],
  ...["", "6", "1h30", "-1h", "1 month", "1,5h"].map((text) => [text, undefined]),
])("the duration %j is %s seconds", (text, seconds) => {
  expect(parseDuration(text)).toBe(seconds);
});

test.each([
  ["40 g", 40e9],
  ["1.5TB", 1.5e12],
  ["2GiB", 2 ** 31],
  ["40", undefined],
])("the size %j is %s bytes", (text, bytes) => {
  expect(parseSize(text)).toBe(bytes);
});

test.each([
  ["100Mbit/s", 1e8],
  ["1 Gbps", 1e9],
  ["12.5MB/s", 1e8],
  ["100M", undefined],
])("the rate %j is %s bits a second", (text, bits) => {
  expect(parseRate(text)).toBe(bits);
});

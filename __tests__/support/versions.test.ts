import { isOlder } from "../../src/support/versions";

test.each([
  ["1.9.8", "1.10", true],
  ["1.10.0-beta1", "1.10", false],
  ["20.9.0", "20.19", true],
  ["20.19.0", "20.19", false],
  ["22.0.0", "20.19", false],
  ["8.17.0", "20.19", true],
])("%s is older than %s: %s", (version, than, older) => {
  expect(isOlder(version, than)).toBe(older);
});

import { secretsIn } from "../../../src/toolkit/terraform/mask";

test("in a set of blocks that is marked for one secret, the names and settings beside it are no secrets", () => {
  const origin = [{ origin_id: "bucket", custom_header: [{ name: "X-Origin", value: "opensesame" }] }];
  expect(secretsIn({ origin }, { origin: true })).toEqual(["opensesame"]);
});

test("all of a sensitive variable or map is secret, whatever its keys", () => {
  expect(secretsIn([{ name: "opensesame" }], true)).toEqual(["opensesame"]);
  expect(secretsIn({ data: { client_id: "opensesame" } }, { data: true })).toEqual(["opensesame"]);
});

import { readChanges } from "../../../src/toolkit/terraform/changes";
import { secretsIn } from "../../../src/toolkit/terraform/mask";

test("in a set of blocks that is marked for one secret, the names and settings beside it are no secrets", () => {
  const origin = [{ origin_id: "bucket", custom_header: [{ name: "X-Origin", value: "opensesame" }] }];
  expect(secretsIn({ origin }, { origin: true })).toEqual(["opensesame"]);
});

test("all of a sensitive variable or map is secret, whatever its keys", () => {
  expect(secretsIn([{ name: "opensesame" }], true)).toEqual(["opensesame"]);
  expect(secretsIn({ data: { client_id: "opensesame" } }, { data: true })).toEqual(["opensesame"]);
});

test.each([
  ["forget", "create"],
  ["create", "forget"],
])("a replacement that keeps the old object (%s, %s) deletes nothing", (...actions) => {
  const change = { actions, before: { bucket: "old" }, after: { bucket: "new" } };
  const bucket = { address: "aws_s3_bucket.it", mode: "managed", type: "aws_s3_bucket", change };
  expect(readChanges({ resource_changes: [bucket] }).resources).toMatchObject([
    { address: "aws_s3_bucket.it (old)", action: "forget", before: { bucket: "old" }, after: null },
    { address: "aws_s3_bucket.it", action: "create", before: null, after: { bucket: "new" } },
  ]);
});

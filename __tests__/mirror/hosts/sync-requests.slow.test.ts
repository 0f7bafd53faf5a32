import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../../src/support/package";
import { filesIn } from "../../helpers/folders";
import { installed } from "../../helpers/hosts";
import { download, python, recorded, serve } from "./programs";
import { roles } from "./support";

const aws = readFileSync(packagePath("__tests__/helpers/boot/stand-ins/aws.py"), "utf8").replace(
  '"/lab"',
  '"."',
);

test("only a fresh, well-formed request is answered, and nothing piles up", async () => {
  const objects = {
    "requests/good.json": '{"mirror":"debian"}',
    "requests/old.json": '{"mirror":"debian"}',
    "requests/cut.json": '{"mirror":',
    "requests/list.json": '["debian"]',
    "requests/force.json": '{"mirror":"debian","force":"no"}',
    "requests/large.json": `{"mirror":"debian"}${" ".repeat(2000)}`,
    "requests/a b/c.json": '{"mirror":"debian"}',
    "results/old.json": "{}",
    "results/unread.json": "{}",
  };
  const inBucket = Object.entries(objects).map(([key, text]) => [`s3/config/${key}`, text]);
  const folder = download({ ...installed(roles.manager()), aws, ...Object.fromEntries(inBucket) });
  const bucket = join(folder, "s3/config");
  for (const key of ["requests/old.json", "results/old.json"]) utimesSync(join(bucket, key), 1e9, 1e9);
  const { url, requests } = await serve(() => [200, recorded("workers-empty")]);

  const result = await python(folder, "lib/sync_requests.py", url, "assignment.json", "config");

  expect(result).toMatchObject({ status: 0, stderr: "" });
  expect(requests).toHaveLength(1);
  const left = filesIn(bucket);
  expect(Object.keys(left).sort()).toEqual(["results/good.json", "results/unread.json"]);
  expect(JSON.parse(left["results/good.json"])).toEqual({
    mirror: "debian",
    outcome: "refused",
    reason: "worker-1 is not registered with the manager",
  });
}, 60_000);

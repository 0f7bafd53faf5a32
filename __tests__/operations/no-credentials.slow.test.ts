import { once } from "node:events";
import { createServer } from "node:http";
import { folderWith } from "../helpers/folders";
import { mirrorform } from "../helpers/run";

const SITE = 'name: a\nmirrors: [alpine]\nstages: { dev: { account: "123456789012", region: us-east-1 } }\n';
const KEYS = { AWS_ACCESS_KEY_ID: "key", AWS_SECRET_ACCESS_KEY: "secret" };

test.each([
  ["no keys", {}, "AccessDenied", "no-credentials"],
  ["keys that AWS does not know", KEYS, "InvalidAccessKeyId", "no-credentials"],
  ["keys that have expired", KEYS, "ExpiredToken", "no-credentials"],
  ["keys that may not do it", KEYS, "AccessDenied", "aws-failed"],
])("the error code tells %s from other failures", async (_, keys, answer, code) => {
  const server = createServer((_, response) =>
    response.writeHead(403).end(`<Error><Code>${answer}</Code></Error>`),
  ).listen(0, "127.0.0.1");
  await once(server, "listening");
  const cwd = folderWith({ "site.yaml": SITE });
  const env = {
    PATH: process.env.PATH,
    HOME: cwd,
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ENDPOINT_URL: `http://127.0.0.1:${server.address().port}`,
    ...keys,
  };
  const { stdout } = await mirrorform(["history", "--json"], { cwd, env }).finally(() => server.close());
  expect(JSON.parse(stdout).error.code).toBe(code);
});

import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { packagePath } from "../../../../src/support/package";
import { folderWith } from "../../../helpers/folders";
import { succeed } from "../../../helpers/run";

/** Lists a bucket of two pages in a process of its own, and returns each request as "signing key: subject". */
async function listWith(access: object) {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const key = /Credential=([^/]+)/.exec(request.headers.authorization)[1];
    const form = new URLSearchParams(await text(request));
    const role = form.get("RoleArn");
    const page = request.url.includes("continuation-token=next") ? "two" : "one";
    requests.push(
      `${key}: ${role ? [role, form.get("RoleSessionName"), form.get("ExternalId")].join(" ").trim() : page}`,
    );
    response.end(
      role
        ? `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>${role}</AccessKeyId>
           <SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>
           </Credentials></AssumeRoleResult></AssumeRoleResponse>`
        : `<ListBucketResult><Contents><Key>p/${page}</Key></Contents>
           ${page === "one" ? "<NextContinuationToken>next</NextContinuationToken>" : ""}</ListBucketResult>`,
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const home = folderWith({ keys: "[team]\naws_access_key_id = profile\naws_secret_access_key = s\n" });
  const env = {
    AWS_ACCESS_KEY_ID: "environment",
    AWS_SECRET_ACCESS_KEY: "s",
    AWS_SHARED_CREDENTIALS_FILE: join(home, "keys"),
    AWS_CONFIG_FILE: "/dev/null",
    AWS_EC2_METADATA_DISABLED: "true",
    // Only the settings' own endpoints are right. A call that ignored them would still stay on this server.
    AWS_ENDPOINT_URL: `${url}/ignored-endpoint`,
  };
  server.on("request", (request) => request.url.includes("ignored-endpoint") && requests.push(request.url));
  const backend = {
    bucket: "b",
    region: "us-east-1",
    use_path_style: true,
    endpoints: { s3: url, sts: url },
    ...access,
  };
  const script = `require(process.argv[1]).listObjects(${JSON.stringify(backend)}, "p/").then((names) => console.log(names.join()))`;
  const command = [
    process.execPath,
    "--import",
    "tsx",
    "-e",
    script,
    packagePath("src/toolkit/engine/aws/list.ts"),
  ];
  expect(await succeed(command, { env }).finally(() => server.close())).toBe("one,two\n");
  return requests;
}

test("roles are assumed one after another, once for all the pages of a listing", async () => {
  const assume_role = [
    { role_arn: "first" },
    {},
    { role_arn: "second", session_name: "ci", external_id: "x" },
  ];
  expect(await listWith({ assume_role })).toEqual([
    "environment: first mirrorform",
    "first: second ci x",
    "second: one",
    "second: two",
  ]);
});

test.each([
  ["profile", { profile: "team" }],
  ["given", { access_key: "given", secret_key: "s" }],
])("a role is assumed with the %s keys, and not with the environment's", async (key, access) => {
  const [first] = await listWith({ ...access, assume_role: { role_arn: "role" } });
  expect(first).toBe(`${key}: role mirrorform`);
});

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { bindModule } from "../../../../src/toolkit/hcl/source";
import { filesIn, folderWith } from "../../../helpers/folders";

const V1 = `variable "gone" {}
variable "size" { default = 1 }
variable "rules" { type = list(object({ port = number })) }
output "id" { value = "x" }
`;
const V2 = `variable "size" { default = 2 }
variable "rules" { type = list(object({ port = string })) }
variable "owner" { type = object({ name = string }) }
`;

const emptyCache = () => (process.env.MIRRORFORM_CACHE = folderWith());
beforeEach(() => void emptyCache());

function setUp() {
  const repo = folderWith({ "modules/app/main.tf": V1, ".gitattributes": "* text eol=crlf\n" });
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: repo, stdio: "pipe" });
  const release = (text) => {
    writeFileSync(join(repo, "modules/app/main.tf"), text);
    git("add", ".");
    git("commit", "-m", "release");
    git("tag", "-fam", "release", "v1.0.0");
    return git("rev-parse", "HEAD").toString().trim();
  };
  git("init", "-b", "main");
  const commit = release(V1);
  const project = folderWith();
  const [out, lockFile] = [join(project, "app.ts"), join(project, "mirrorform.lock.json")];
  const at = (rest) => `git::file://${repo}//${rest}`;
  const bind = (options = {}) =>
    bindModule({ source: at("modules/app?ref=v1.0.0"), className: "App", out, lockFile, ...options });
  return { repo, git, release, commit, project, out, lockFile, at, bind };
}

test("a tag, a branch, a commit and no ref all bind to the commit", async () => {
  const { at, bind, commit, out } = setUp();
  for (const ref of ["?ref=v1.0.0", "?ref=main", `?ref=${commit}`, `?ref=${commit.slice(0, 8)}`, ""]) {
    rmSync(out, { force: true });
    await bind({ source: at(`modules/app${ref}`) });
    expect(readFileSync(out, "utf8")).toContain(at(`modules/app?ref=${commit}`));
  }
});

test("a pinned source binds offline, from the bytes that were committed", async () => {
  const { bind, repo } = setUp();
  await bind();
  rmSync(repo, { recursive: true });
  expect((await bind()).status).toBe("current");
  expect(Object.values(filesIn(process.env.MIRRORFORM_CACHE))).toContain(V1);
});

test("a moved tag changes nothing until an update, which tells what changed even with an empty cache", async () => {
  const { bind, release, project } = setUp();
  await bind();
  const before = filesIn(project);
  release(V2);
  emptyCache();
  expect((await bind()).status).toBe("current");
  expect((await bind({ update: true, check: true })).status).toBe("stale");
  expect(filesIn(project)).toEqual(before);
  emptyCache();
  expect((await bind({ update: true })).changes.map(({ message }) => message)).toEqual([
    "removed input gone",
    "new required input owner (object)",
    "retyped input rules[*].port: number -> string",
    "changed default of size: 1 -> 2",
    "removed output id",
  ]);
});

test("bad input leaves the output and the lock file whole", async () => {
  const { at, bind, project, lockFile, repo, release } = setUp();
  symlinkSync("../..", join(repo, "up"));
  symlinkSync("../../more.tofu", join(repo, "modules/more.tofu"));
  release(V1);
  await bind();
  writeFileSync(join(project, "mine.ts"), "export {};\n");
  writeFileSync(lockFile, readFileSync(lockFile, "utf8").replace(/sha256:\w+/, `sha256:${"0".repeat(64)}`));
  const before = filesIn(project);
  for (const [options, message] of [
    [{}, /lock.json:\d+: error: .*does not match its hash/],
    [{ source: at("modules/app?ref=v1.0.1") }, /Did you mean "v1.0.0"/],
    [{ source: at("modules/app?ref=--all") }, /no tag, branch or commit "--all"/],
    [{ source: at("modules/ap") }, /no folder "modules\/ap". Did you mean "app"/],
    [{ source: at("up") }, /leaves the repository/],
    [{ source: at("modules") }, /"modules\/more.tofu" leaves the repository/],
    [{ className: "my-app", update: true }, /my-app/],
    [{ out: join(project, "mine.ts") }, /not generated/],
  ]) {
    await expect(bind(options)).rejects.toThrow(message);
  }
  expect(filesIn(project)).toEqual(before);
});

test("a registry's git, tar and zip releases bind at an exact version", async () => {
  const { bind, git, repo, out, project, release } = setUp();
  const archive = (format) => git("archive", `--format=${format}`, `--prefix=${"long".repeat(30)}/`, "HEAD");
  const base = "/v1/ns/app/aws";
  const versions = ["1.0.0", "1.1.0", "2.0.0", "3.0.0"].map((version) => ({ version }));
  const answers = {
    "/.well-known/terraform.json": { body: '{"modules.v1": "/v1/"}' },
    [`${base}/versions`]: { body: JSON.stringify({ modules: [{ versions }] }) },
    [`${base}/1.1.0/download`]: { get: `git::file://${repo}?ref=v1.0.0` },
    [`${base}/2.0.0/download`]: { get: "../a//*?archive=tar.gz" },
    [`${base}/3.0.0/download`]: { body: '{"location": "/a.zip//*?signature=secret"}' },
    [`${base}/a`]: { body: archive("tar.gz"), isPublic: true },
    "/a.zip?signature=secret": { body: archive("zip"), isPublic: true },
  };
  const server = createServer(({ url, headers }, response) => {
    const { body, get, isPublic } = answers[url] ?? {};
    const status = headers.authorization === (isPublic ? undefined : "Bearer secret") ? 200 : 401;
    response.writeHead(url in answers ? status : 404, get ? { "X-Terraform-Get": get } : {}).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const host = `127.0.0.1:${server.address().port}`;
  // The stand-in has no certificate.
  const realFetch = fetch;
  const spy = jest.spyOn(globalThis, "fetch").mockImplementation(async (url, init) => {
    const response = await realFetch(String(url).replace("https:", "http:"), init);
    return Object.defineProperty(response, "url", { value: String(url) });
  });
  const source = `${host}/ns/app/aws//modules/app`;
  try {
    await expect(bind({ source })).rejects.toThrow(/401.*TF_TOKEN_127_0_0_1/);
    process.env[`TF_TOKEN_${host.replaceAll(".", "_")}`] = "secret";
    for (const [version, exact] of [
      [undefined, "3.0.0"],
      ["2.0.0", "2.0.0"],
      ["~> 1.0", "1.1.0"],
    ]) {
      await bind({ source, version });
      expect(readFileSync(out, "utf8")).toContain(`"${exact}"`);
      expect(JSON.stringify(filesIn(project))).not.toContain("secret");
    }
    await expect(bind({ source, version: "~> 4.0" })).rejects.toThrow(/The newest is 3.0.0/);
    release(V2);
    emptyCache();
    await expect(bind({ source, version: "~> 1.0" })).rejects.toThrow(/does not match its hash/);
  } finally {
    spy.mockRestore();
    server.close().closeAllConnections();
  }
});

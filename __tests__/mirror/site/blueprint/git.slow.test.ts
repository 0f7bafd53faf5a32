import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { planBlueprintUpdate } from "../../../../src/operations/blueprint/update";
import { loadSite } from "../../../../src/mirror/site/load";
import { filesIn, folderWith } from "../../../helpers/folders";
import { mirrorform } from "../../../helpers/run";
import { emptyCache, refusal, repository, siteText } from "./support";

beforeEach(() => void emptyCache());

const V1 = "mirrors:\n  debian: { every: 6h }\n";

function pinned(files: Record<string, string> = { "blueprint.yaml": V1 }, rest = "?ref=v1") {
  const platform = repository(files);
  const cwd = folderWith({ "site.yaml": siteText("", platform.url + rest) });
  const [site, lock] = [join(cwd, "site.yaml"), join(cwd, "mirrorform.lock.json")];
  const plan = (options = {}) => planBlueprintUpdate({ site, ...options });
  plan().accept();
  const edit = (file, from, to) => writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
  return {
    platform,
    cwd,
    site,
    lock,
    plan,
    edit,
    every: () => loadSite(site).stages[0].mirrors[0].every / 3600,
  };
}

function unpinned(source: string) {
  const site = join(folderWith({ "site.yaml": siteText(`extends: ${source}`) }), "site.yaml");
  return { site, refused: () => refusal(site, () => planBlueprintUpdate({ site })) };
}

test("an update keeps a local override, and a locked policy refuses the next", async () => {
  const platform = repository({ "blueprint.yaml": `${V1}  gnu:\npolicy:\n  regions: [eu-central-1]\n` });
  const own = "mirrors: { debian: { every: 1h } }\npolicy: { rules: { iam-action: warning } }";
  const ours = repository({ "site.yaml": siteText(own, `${platform.url}?ref=v1`) }, "ours");
  const cli = (...args) => mirrorform(args, { cwd: ours.folder });

  expect((await cli("show")).stderr).toMatch(
    /^site.yaml:3:10: .* is not pinned .* "mirrorform blueprint update"/,
  );
  expect(await cli("blueprint", "update", "--yes")).toMatchObject({ status: 0 });
  ours.release("pinned", {});

  const policy = "policy:\n  regions: [eu-central-1]\n";
  const v2 = platform.release("v2", {
    "blueprint.yaml": `mirrors:\n  debian: { every: 4h, size: 3TB }\n${policy}`,
  });
  const unasked = await cli("blueprint", "update", "--ref", "v2", "--json");
  expect(unasked.status).toBe(1);
  expect(JSON.parse(unasked.stdout)).toMatchObject({
    status: "declined",
    error: { message: expect.stringContaining("--yes") },
    overrides: [{ key: "mirrors.debian.every", local: { value: "1h" } }],
  });
  expect(ours.git("status", "--porcelain")).toBe("");

  const { stdout } = await cli("blueprint", "update", "--ref", "v2", "--yes");
  expect(stdout).toMatch(/~ mirrors.debian.size: 2TB -> 3TB +# platform@v2\/blueprint.yaml:2, in dev/);
  expect(stdout).toContain("- mirrors.gnu.upstream: ");
  expect(stdout).toMatch(/= mirrors.debian.every: 1h \(the blueprint goes from 6h to 4h\) +# site.yaml:1/);
  expect(readFileSync(join(ours.folder, "mirrorform.lock.json"), "utf8")).toContain(v2);
  const shown = (await cli("show")).stdout;
  expect(shown).toMatch(/mirrors.debian.every: 1h +# site.yaml:1\n/);
  expect(shown).toMatch(/mirrors.debian.size: 3TB +# platform@v2\/blueprint.yaml:2\n/);
  ours.release("updated", {});

  platform.release("v3", { "blueprint.yaml": `${V1}${policy}  locked: [iam-action]\n` });
  const refused = await cli("blueprint", "update", "--ref", "v3", "--yes");
  expect(refused.status).toBe(1);
  expect(refused.stderr).toMatch(
    /^site.yaml:2:32: error: .* locks iam-action at platform@v3\/blueprint.yaml:5/,
  );
  expect(ours.git("status", "--porcelain")).toBe("");
  expect(JSON.parse((await cli("blueprint", "update", "--json")).stdout).status).toBe("current");
});

test("a pinned site loads offline, and with an empty cache fetches its commit and not the moved tag", () => {
  const { platform, cwd, site, every } = pinned();
  const files = filesIn(cwd);
  platform.release("v1", { "blueprint.yaml": V1.replace("6h", "2h") });
  emptyCache();
  expect(every()).toBe(6);
  rmSync(platform.folder, { recursive: true });
  expect(every()).toBe(6);
  emptyCache();
  expect(refusal(site)).toMatch(
    /^site.yaml:2:10: error: The pinned commit of .* is not in the cache: git could not read/,
  );
  expect(filesIn(cwd)).toEqual(files);
});

test("an update refuses a moved tag until it is allowed", () => {
  const { platform, site, plan, every } = pinned();
  const moved = platform.release("v1", { "blueprint.yaml": V1.replace("6h", "2h") });
  expect(refusal(site, plan)).toContain(
    `has moved: it was pinned at ${platform.commit}, and is now ${moved}`,
  );
  plan({ allowChanged: true }).accept();
  expect(every()).toBe(2);
});

test("a branch moves only with an update, which names a changed script", () => {
  const files = { "base/site.yaml": "mirrors: { debian: { command: sh ./sync.sh } }", "base/sync.sh": "old" };
  const { platform, site, plan } = pinned(files, "//base?ref=main");
  const script = () => loadSite(site).stages[0].mirrors[0].shipped["sync.sh"];
  platform.release("v2", { "base/sync.sh": "new" });
  const update = plan();
  expect([update.changes, update.files, script()]).toEqual([[], ["platform@main/base/sync.sh"], "old"]);
  update.accept();
  expect(script()).toBe("new");
});

test("an address that was edited by hand needs an update, which compares with the old pin", () => {
  const { platform, site, plan, edit } = pinned();
  platform.release("v2", { "other.yaml": V1.replace("6h", "2h") });
  edit(site, "?ref=v1", "//other.yaml?ref=v2");
  expect(refusal(site)).toContain("is not pinned");
  expect(plan().changes).toMatchObject([
    { before: { value: "6h" }, after: { value: "2h" }, stages: ["dev"] },
  ]);
});

test.each(["utf8", "utf16le"] as const)(
  "--ref changes only the ref of a file in %s with a BOM and CRLF",
  (encoding) => {
    const { platform, site, plan } = pinned();
    platform.release("v2+b", { notes: "" });
    const saved = (ref) =>
      Buffer.from(
        `\uFEFF${siteText(`# é ${platform.url}?ref=v1`, `"${platform.url}?ref=${ref}"  `)}`.replaceAll(
          "\n",
          "\r\n",
        ),
        encoding,
      );
    writeFileSync(site, saved("v1"));
    plan({ ref: "v2+b" }).accept();
    expect(readFileSync(site)).toEqual(saved("v2%2Bb"));
    expect(refusal(site)).toBe("");
  },
);

test("an edit made while the question was open is not overwritten", () => {
  const { platform, site, plan, edit } = pinned();
  platform.release("v2", { notes: "" });
  const { accept } = plan({ ref: "v2" });
  edit(site, "name: test", "name: other");
  expect(accept).toThrow("has changed meanwhile");
});

test("an unknown ref names the nearest one", () => {
  const { site, plan } = pinned();
  expect(refusal(site, () => plan({ ref: "mian" }))).toMatch(
    /^site.yaml:2:10: .* no tag, branch or commit "mian". Did you mean "main"/,
  );
});

test("an altered cache is refused, and deleting it mends that", () => {
  const { site, edit, every } = pinned();
  const sources = join(process.env.MIRRORFORM_CACHE, "sources");
  const copy = join(
    sources,
    readdirSync(sources).find((name) => name.startsWith("sha256")),
  );
  edit(join(copy, "blueprint.yaml"), "6h", "1h");
  expect(refusal(site)).toContain(`has been altered. Delete ${copy},`);
  rmSync(copy, { recursive: true });
  expect(every()).toBe(6);
});

test.each(["hash", "commit"])(
  "an edited %s in the lock file is refused, whatever the cache holds",
  (field) => {
    const { platform, site, lock, edit, plan, every } = pinned();
    const other = platform.release("v2", { notes: "" });
    if (field === "hash") edit(lock, /sha256:\w+/, `sha256:${"0".repeat(64)}`);
    else edit(lock, platform.commit, other);
    const expected = /^mirrorform.lock.json:3: error: The content of .* and the lock file has sha256:/;
    expect(refusal(site)).toMatch(expected);
    emptyCache();
    expect(refusal(site)).toMatch(expected);
    plan({ allowChanged: true }).accept();
    expect(every()).toBe(6);
  },
);

test("a chain through two repositories pins both, and a cycle through them is named", () => {
  const first = repository({ "blueprint.yaml": V1 }, "first");
  const { platform, lock, site, plan, every } = pinned({
    "blueprint.yaml": "extends: parts/base.yaml",
    "parts/base.yaml": `extends: ${first.url}?ref=main`,
  });
  expect(JSON.parse(readFileSync(lock, "utf8")).blueprints["site.yaml"].chain).toMatchObject([
    { commit: platform.commit },
    { commit: first.commit },
  ]);
  expect(every()).toBe(6);
  first.release("v2", { "blueprint.yaml": `extends: ${platform.url}?ref=v1` });
  expect(refusal(site, plan)).toContain(
    "platform@v1/parts/base.yaml extends first@main/blueprint.yaml extends platform@v1/blueprint.yaml.",
  );
});

test("a blueprint from git cannot extend a file outside its repository", () => {
  const outside = join(folderWith({ "outside.yaml": V1 }), "outside.yaml");
  const platform = repository({
    "absolute.yaml": `extends: ${outside}`,
    "relative.yaml": `extends: ${"../".repeat(20)}${outside}`,
    "linked.yaml": "extends: link.yaml",
  });
  symlinkSync(outside, join(platform.folder, "link.yaml"));
  platform.release("v2", {});
  const said = (file) => unpinned(`${platform.url}//${file}?ref=v2`).refused();
  expect(said("absolute.yaml")).toMatch(
    /^platform@v2\/absolute.yaml:1:10: .* outside the blueprint's repository/,
  );
  expect(said("relative.yaml")).toContain("outside the blueprint's repository");
  expect(said("linked.yaml")).toContain('There is no file "link.yaml"');
});

test("a blueprint from another machine cannot name a repository on this one", () => {
  const ours = repository({ "blueprint.yaml": V1 }, "ours");
  const { folder } = repository({
    "extends.yaml": `extends: ${ours.url}`,
    "app.yaml": `${V1}apps: { a: { source: "${ours.url}" } }`,
  });
  // git reads the local repository in place of this address.
  const remote = "https://git.example.invalid/platform.git";
  const rewrite = {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `url.${folder}.insteadOf`,
    GIT_CONFIG_VALUE_0: remote,
  };
  const env = jest.replaceProperty(process, "env", {
    ...process.env,
    ...rewrite,
    GIT_ALLOW_PROTOCOL: "file",
  });
  try {
    expect(unpinned(`${remote}//extends.yaml`).refused()).toContain("outside the blueprint's repository");
    expect(unpinned(`${remote}//app.yaml`).refused()).toContain("outside the blueprint's folder");
  } finally {
    env.restore();
  }
});

test("a blueprint's plugin runs only once the site itself trusts it, and never while loading", async () => {
  const marker = join(folderWith(), "ran");
  const platform = repository({
    "blueprint.yaml": "extends: { source: base.yaml, trustCode: true }",
    "base.yaml": `${V1}policy: { plugins: [rules.ts] }`,
    "rules.ts": `require("node:fs").writeFileSync(${JSON.stringify(marker)}, "");
      export const rules = [{ name: "ours", check: ({ type }, { report }) => type === "aws_lb" && report("No.") }];`,
  });
  const source = `${platform.url}?ref=v1`;
  expect(unpinned(source).refused()).toMatch(
    /^site.yaml:1:10: .* at platform@v1\/base.yaml:3 is code .* extends.trustCode/,
  );
  expect(unpinned(`{ source: "${source}", drop: policy.plugins }`).refused()).toBe("");

  const { site } = unpinned(`{ source: "${source}", trustCode: true }`);
  planBlueprintUpdate({ site }).accept();
  loadSite(site);
  expect(existsSync(marker)).toBe(false);
  expect((await mirrorform(["check", "--site", site, "--json"])).stdout).toContain('"rule": "ours"');
  expect(existsSync(marker)).toBe(true);
});

import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { packagePath } from "../../../src/support/package";

// Stands in for micromamba: records its arguments, and "installs" programs that print their names.
const INSTALLER = `#!/bin/sh
PATH=/usr/bin:/bin
echo "$@" >> "$HOME/calls"
prefix=$5
mkdir -p "$prefix/bin"
for program in nginx rsync openssl; do
  printf '#!/bin/sh\\necho installed %s\\n' $program > "$prefix/bin/$program"
  chmod +x "$prefix/bin/$program"
done
eval "$THEN"
`;

let home: string;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "it's $a home-"));
  mkdirSync(join(home, "bin"));
});
afterEach(() => rmSync(home, { recursive: true }));

const putOnPath = (name: string, text = "#!/bin/sh\n") =>
  writeFileSync(join(home, "bin", name), text, { mode: 0o755 });
const calls = () => readFileSync(join(home, "calls"), "utf8").trim().split("\n");
const toolsFolder = () => join(home, ".cache/mirrorform/tools");
const run = (program: string, env: NodeJS.ProcessEnv) => execFileSync(program, { env, encoding: "utf8" });

async function ensure(groups: string[], env = {}) {
  const script = `require(process.argv[1]).ensureTools(${JSON.stringify(groups)}).then(
    (tools) => console.log(JSON.stringify(tools)),
    (error) => console.log(JSON.stringify({ error: error.message })))`;
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ["--require", require.resolve("tsx/cjs"), "-e", script, packagePath("src/sandbox/toolchain/tools.ts")],
    { env: { HOME: home, PATH: join(home, "bin"), ...env } },
  );
  return JSON.parse(stdout);
}

describe("with an installer", () => {
  beforeEach(() => putOnPath("micromamba", INSTALLER));

  test("installs once, from conda-forge alone, and shows only the named programs", async () => {
    await ensure(["servers"]);
    const env = await ensure(["servers"]);
    expect(calls()).toEqual([expect.stringContaining("--override-channels --channel conda-forge nginx=")]);
    expect(run("nginx", env)).toBe("installed nginx\n");
    expect(() => run("openssl", env)).toThrow("ENOENT");
  });

  test("two runs at once end up with the same installation", async () => {
    const waitForBoth = { THEN: 'until [ "$(wc -l < "$HOME/calls")" -eq 2 ]; do sleep 0.05; done' };
    const [first, second] = await Promise.all([
      ensure(["servers"], waitForBoth),
      ensure(["servers"], waitForBoth),
    ]);
    expect(second).toEqual(first);
    expect(run("rsync", first)).toBe("installed rsync\n");
    expect(readdirSync(toolsFolder())).toHaveLength(2); // The link and its folder.
  });

  test("an install that was killed is not used, and is cleared away once it is old", async () => {
    await expect(ensure(["servers"], { THEN: "kill -9 $PPID" })).rejects.toMatchObject({ signal: "SIGKILL" });
    const abandoned = join(toolsFolder(), readdirSync(toolsFolder())[0]);
    utimesSync(abandoned, 0, 0);
    expect(run("nginx", await ensure(["servers"]))).toBe("installed nginx\n");
    expect(existsSync(abandoned)).toBe(false);
  });

  test("a failed install gives the installer's reason and leaves nothing", async () => {
    const { error } = await ensure(["servers"], { THEN: "echo no such package >&2; exit 1" });
    expect(error).toMatch(/micromamba could not install nginx=.*no such package/s);
    expect(readdirSync(toolsFolder())).toEqual([]);
  });

  test.each([
    ["MIRRORFORM_CACHE", "chosen/tools"],
    ["XDG_CACHE_HOME", "chosen/mirrorform/tools"],
  ])("%s moves the cache", async (variable, folder) => {
    const { PATH } = await ensure(["servers"], { [variable]: join(home, "chosen") });
    expect(PATH).toContain(join(home, folder));
  });

  test("MIRRORFORM_TOOLS=path installs nothing", async () => {
    expect((await ensure(["servers"], { MIRRORFORM_TOOLS: "path" })).error).toContain("nginx, rsync");
    expect(existsSync(join(home, "calls"))).toBe(false);
  });
});

describe("without an installer", () => {
  test("uses the programs on PATH", async () => {
    putOnPath("terraform");
    const env = await ensure(["terraform"]);
    expect(env.PATH).toBe(join(home, "bin"));
    expect(readFileSync(env.TF_CLI_CONFIG_FILE, "utf8")).toContain("plugin_cache_dir");
  });

  test("one message names all that is missing, a Python without moto too", async () => {
    putOnPath("rsync");
    putOnPath("python", "#!/bin/sh\nexit 1\n");
    const { error } = await ensure(["terraform", "emulator", "servers"]);
    expect(error).toMatch(/^error: .*: terraform, python with moto .*, nginx\. Install them, or .*conda.*$/);
  });
});

test.each(["terraform", "tofu"])("%s runs the pinned provider from the mirror", (program) => {
  const provider = { source: "hashicorp/aws", version: "6.25.0" };
  const configuration = {
    terraform: { required_providers: { aws: provider } },
    resource: { aws_vpc: { a: { typo: 1 } } },
  };
  writeFileSync(join(home, "main.tf.json"), JSON.stringify(configuration));
  const options = { cwd: home, stdio: "pipe" } as const;
  execFileSync(program, ["init"], options);
  // Only the provider knows which arguments a VPC has.
  expect(() => execFileSync(program, ["validate", "-no-color"], options)).toThrow('named "typo"');
});

import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join, resolve, sep } from "node:path";
import { packagePath } from "../support/package";
import { PROVIDER_GROUPS } from "./toolchain/groups";
import { findProgram, writeLauncher } from "../support/programs";
import { ensureTools } from "./toolchain/tools";
import { startEmulator, type EmulatorOptions } from "./emulator-process";
import { withoutRealAws, type Environment } from "./environment";

export interface SandboxOptions extends EmulatorOptions {
  /** Providers that will be needed besides AWS's, as `namespace/name`. Those that are pinned are installed. */
  readonly providers?: readonly string[];
}

export interface Sandbox {
  /** The emulator's address, on loopback. */
  readonly url: string;
  /** The whole environment for a command. Don't lay it over `process.env`: what it leaves out matters. */
  readonly env: Readonly<Environment> & {
    readonly MIRRORFORM_SANDBOX: string;
    readonly MIRRORFORM_WORK_DIR: string;
  };
  /** Ends the emulator and deletes all that the sandbox holds. */
  stop(): Promise<void>;
}

/** Starts a local stand-in for AWS, empty but for the zones asked for. */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const base = withoutRealAws(process.env);
  // Asked for together, so that one message names all that is missing; but commands keep their own Python.
  const withPython = await ensureTools(["terraform", "emulator"]);
  const providers = (options.providers ?? []).flatMap((source) => PROVIDER_GROUPS.get(source) ?? []);
  const tools = await ensureTools(["terraform", ...providers]);
  const emulator = await startEmulator(options, { ...base, ...withPython });
  let folder: string | undefined;
  const stop = async (): Promise<void> => {
    await emulator.stop();
    if (folder) rmSync(folder, { recursive: true, force: true });
  };

  try {
    folder = realpathSync(mkdtempSync(join(tmpdir(), "mirrorform-sandbox-")));
    mkdirSync(join(folder, "work"));
    const chosen = process.env.TERRAFORM_BINARY_NAME || undefined;
    const env = {
      ...base,
      ...tools,
      PATH: [writePrograms(folder, tools.PATH, chosen), tools.PATH].join(delimiter),
      // By its name alone, which leads to the shim: a path would run it in the real folder.
      ...(chosen && { TERRAFORM_BINARY_NAME: basename(chosen) }),
      AWS_ENDPOINT_URL: emulator.url,
      // The provider reads bucket tags from <account>.127.0.0.1, a name that only a proxy can reach.
      HTTP_PROXY: emulator.url,
      MIRRORFORM_SANDBOX: join(folder, "work"),
      MIRRORFORM_WORK_DIR: join(folder, "work"),
    };
    return { url: emulator.url, env, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Fills the folder that comes first on the sandbox's PATH, and returns it. */
function writePrograms(sandbox: string, searchPath: string, chosen = "terraform"): string {
  const bin = join(sandbox, "bin");
  const node = process.execPath;
  writeLauncher(join(bin, "mirrorform"), [node, packagePath("dist/src/cli/main.js")]);
  const cdktf = findCdktf();
  if (cdktf) writeLauncher(join(bin, "cdktf"), [node, cdktf]);
  const shim = packagePath("src/sandbox/terraform-shim.sh");
  for (const name of ["terraform", "tofu", chosen]) {
    const program = name.includes(sep) ? resolve(name) : findProgram(name, searchPath);
    if (program) writeLauncher(join(bin, basename(name)), ["/bin/sh", shim, node, sandbox, program]);
  }
  return bin;
}

/** A project needs cdktf-cli only for cdktf's own commands. */
function findCdktf(): string | undefined {
  try {
    return require.resolve("cdktf-cli/bundle/bin/cdktf");
  } catch {
    return undefined;
  }
}

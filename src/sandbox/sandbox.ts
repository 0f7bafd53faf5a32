import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join, resolve, sep } from "node:path";
import { packagePath } from "../support/package";
import { PROVIDER_GROUPS } from "./toolchain/groups";
import { findProgram, writeLauncher } from "../support/programs";
import { ensureTools } from "./toolchain/tools";
import type { Edge } from "./edge";
import { type LocalServer, serve } from "./edge/http";
import type { LambdaOptions } from "./edge/lambda";
import { startEmulator, type EmulatorOptions } from "./emulator-process";
import { withoutRealAws, type Environment } from "./environment";

export interface SandboxOptions extends EmulatorOptions {
  /** Providers that will be needed besides AWS's, as `namespace/name`. Those that are pinned are installed. */
  readonly providers?: readonly string[];
  /** Lets the local edge and its functions reach hosts that are not on this machine. */
  readonly online?: boolean | undefined;
}

export interface Sandbox {
  /** The emulator's address, on loopback. */
  readonly url: string;
  /** The whole environment for a command. Don't lay it over `process.env`: what it leaves out matters. */
  readonly env: Readonly<Environment> & {
    readonly MIRRORFORM_SANDBOX: string;
    readonly MIRRORFORM_WORK_DIR: string;
    /** The local edge, which serves the distribution that is deployed in the sandbox. */
    readonly MIRRORFORM_URL: string;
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
  let edge: LocalServer | undefined;
  const stop = async (): Promise<void> => {
    await edge?.stop();
    await emulator.stop();
    if (folder) rmSync(folder, { recursive: true, force: true });
  };

  try {
    folder = realpathSync(mkdtempSync(join(tmpdir(), "mirrorform-sandbox-")));
    mkdirSync(join(folder, "work"));
    const aws = Object.entries({ ...base, AWS_ENDPOINT_URL: emulator.url }).filter(([name]) =>
      /^(AWS_|NODE_EXTRA_CA_CERTS$)/.test(name),
    );
    edge = await startEdge(emulator.url, {
      folder,
      env: Object.fromEntries(aws),
      online: options.online ?? false,
    });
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
      NO_PROXY: "127.0.0.1",
      MIRRORFORM_URL: edge.url,
      MIRRORFORM_SANDBOX: join(folder, "work"),
      MIRRORFORM_WORK_DIR: join(folder, "work"),
    };
    return { url: emulator.url, env, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** The edge is loaded at its first request, which most sandboxes never get. */
async function startEdge(emulator: string, options: LambdaOptions): Promise<LocalServer> {
  let edge: Promise<Edge> | undefined;
  const load = async (): Promise<Edge> => {
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
    return new (await import("./edge")).Edge(emulator, options);
  };
  const server = await serve(async (request) => (await (edge ??= load())).answer(request));
  return {
    url: server.url,
    stop: async () => void (await Promise.all([server.stop(), (await edge)?.stop()])),
  };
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

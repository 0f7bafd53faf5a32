// Runs the archives that were deployed to Lambda, one event at a time in each process.
import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { unzipSync } from "fflate";
import pLimit, { type Limit } from "p-limit";
import { packagePath } from "../../support/package";
import type { Environment } from "../environment";
import type { DeployedFunction, Deployment } from "./deployment";
import { type LocalServer, type Reply, serve } from "./http";

/** Lambda would start more. Here further events wait their turn. */
const PROCESSES = 4;
const MAX_PAYLOAD_BYTES = 6 * 2 ** 20;
const INVOKE = /^\/2015-03-31\/functions\/([\w-]+)\/invocations$/;

export type Invocation = { readonly payload: string } | { readonly error: string };

export interface LambdaOptions {
  readonly folder: string;
  /** The sandbox's credentials and endpoint. */
  readonly env: Readonly<Environment>;
  readonly online: boolean;
}

interface Worker {
  readonly child: ChildProcess;
  readonly results: AsyncIterator<string, undefined>;
}

/** The processes of one version of a function. */
interface Pool {
  readonly version: string;
  readonly code: Promise<string>;
  readonly limit: Limit;
  readonly idle: Worker[];
}

export class Lambda {
  private readonly pools = new Map<string, Pool>();
  private readonly children = new Set<ChildProcess>();
  private api?: Promise<LocalServer>;
  private isStopped = false;

  constructor(
    private readonly deployment: Deployment,
    private readonly options: LambdaOptions,
  ) {}

  /** Runs to its end even if nobody waits for it. Lambda's limits on time, memory and size end it with an error. */
  invoke(deployed: DeployedFunction, event: string): Promise<Invocation> {
    const pool = this.poolOf(deployed);
    return pool.limit(async () => {
      const worker = pool.idle.pop() ?? (await this.start(deployed, await pool.code));
      const timer = setTimeout(() => worker.child.kill("SIGKILL"), deployed.timeout * 1000);
      (worker.child.stdio[3] as Writable).write(`${event}\n`);
      const { value } = await worker.results.next().catch(() => ({ value: undefined }));
      clearTimeout(timer);
      const result =
        value === undefined ? undefined : (JSON.parse(value) as Invocation & { megabytes: number });
      const isSound = result !== undefined && result.megabytes <= deployed.memory;
      if (isSound && this.pools.get(deployed.name) === pool) pool.idle.push(worker);
      else worker.child.kill("SIGKILL");

      if (!isSound) return { error: `${deployed.name} ran out of ${result ? "memory" : "time, or ended"}.` };
      const isTooLarge = "payload" in result && Buffer.byteLength(result.payload) > MAX_PAYLOAD_BYTES;
      return isTooLarge ? { error: `${deployed.name} answered with more than 6 MB.` } : result;
    });
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    for (const child of this.children) child.kill("SIGKILL");
    await (await this.api)?.stop();
  }

  private poolOf(deployed: DeployedFunction): Pool {
    const version = JSON.stringify(deployed);
    const known = this.pools.get(deployed.name);
    if (known?.version === version) return known;
    for (const { child } of known?.idle ?? []) child.kill("SIGKILL");
    const pool = { version, code: this.unpack(deployed), limit: pLimit(PROCESSES), idle: [] };
    this.pools.set(deployed.name, pool);
    return pool;
  }

  private async unpack({ name, region }: DeployedFunction): Promise<string> {
    const zip = await (
      await fetch(`${this.deployment.emulator}/_sandbox/code/${region}/${name}`)
    ).arrayBuffer();
    const folder = mkdtempSync(join(this.options.folder, "lambda-"));
    for (const [path, content] of Object.entries(unzipSync(new Uint8Array(zip)))) {
      if (path.endsWith("/") || path.includes("..")) continue;
      mkdirSync(dirname(join(folder, "task", path)), { recursive: true });
      writeFileSync(join(folder, "task", path), content);
    }
    // Lambda's runtime brings the SDK, and no other package.
    mkdirSync(join(folder, "node_modules"));
    const sdk = dirname(dirname(require.resolve("@aws-sdk/client-s3/package.json")));
    symlinkSync(sdk, join(folder, "node_modules", "@aws-sdk"));
    return join(folder, "task");
  }

  private async start({ handler, region, environment }: DeployedFunction, cwd: string): Promise<Worker> {
    const { url } = await (this.api ??= serve((request) =>
      this.answerCall(request.url ?? "", buffer(request)),
    ));
    if (this.isStopped) throw new Error("The sandbox has stopped.");
    const { folder, online } = this.options;
    const env = {
      ...this.options.env,
      ...environment,
      AWS_REGION: region,
      AWS_ENDPOINT_URL_LAMBDA: url,
      AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
      TMPDIR: folder,
    };
    const args = [packagePath("dist/src/sandbox/edge/runtime.js"), handler, online ? "online" : "offline"];
    const child = spawn(process.execPath, args, {
      cwd,
      env,
      stdio: ["ignore", "ignore", "inherit", "pipe", "pipe"],
    });
    this.children.add(child.on("close", () => this.children.delete(child)));
    // A process that has died shows by the end of its results.
    child.stdio[3]?.on("error", () => undefined);
    return { child, results: createInterface(child.stdio[4] as Readable)[Symbol.asyncIterator]() };
  }

  /** Lambda's Invoke, for one function that calls another. */
  private async answerCall(path: string, event: Promise<Buffer>): Promise<Reply> {
    const [, name] = INVOKE.exec(path) ?? [];
    const payload = (await event).toString();
    const deployed = (await this.deployment.inventory()).functions.find((each) => each.name === name);
    if (!deployed)
      return {
        status: 404,
        headers: { "x-amzn-errortype": "ResourceNotFoundException" },
        body: Buffer.from("{}"),
      };
    const result = await this.invoke(deployed, JSON.stringify(JSON.parse(payload)));
    if ("payload" in result) return { status: 200, headers: {}, body: Buffer.from(result.payload) };
    const body = Buffer.from(JSON.stringify({ errorMessage: result.error }));
    return { status: 200, headers: { "x-amz-function-error": "Unhandled" }, body };
  }
}

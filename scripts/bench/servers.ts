// Node programs that serve until they are stopped.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../src/operations/preview/port";
import { MIRRORFORM, REPORT_MEMORY } from "./measure";

export interface Running {
  /** Of the registry, with no slash at the end. */
  readonly url: string;
  /** Gives what the program wrote to standard error. */
  stop(): Promise<string>;
}

export async function startServer(args: readonly string[], url: string): Promise<Running> {
  const child = spawn(process.execPath, args, { stdio: ["ignore", "ignore", "pipe"] });
  const [printed, closed] = [text(child.stderr), once(child, "close")];
  while (!(await fetch(new URL(url).origin).then(Boolean, () => false))) {
    if (child.exitCode !== null) throw new Error(await printed);
    await sleep(100);
  }
  const stop = async (): Promise<string> => {
    child.kill();
    await closed;
    return printed;
  };
  return { url, stop };
}

/** `mirrorform preview` of one on-demand mirror, which reports its peak memory when it ends. */
export async function startPreview(folder: string, kind: string, upstream: string): Promise<Running> {
  const stages = { dev: { account: "123456789012", region: "us-east-1" } };
  const site = join(folder, "site.yaml");
  writeFileSync(
    site,
    JSON.stringify({ name: "bench", access: "public", mirrors: { m: { kind, upstream } }, stages }),
  );
  const port = await freePort();
  const args = [...MIRRORFORM.slice(1), "preview", "--site", site, "--root", folder, "--port", String(port)];
  return startServer([REPORT_MEMORY, ...args], `http://127.0.0.1:${port}/m`);
}

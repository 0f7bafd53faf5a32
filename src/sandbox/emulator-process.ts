import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { UserError } from "../support/errors";
import { packagePath } from "../support/package";
import type { Environment } from "./environment";

export const SANDBOX_ACCOUNT = "123456789012";

export interface EmulatorOptions {
  /** Without it, any free port. */
  readonly port?: number;
  /** The account that every caller belongs to. Without it, 123456789012. */
  readonly account?: string;
  /** Public hosted zones that exist from the start, as they would in a real account. */
  readonly zones?: readonly string[];
  /** VPCs that exist from the start, with what is in them, each as `REGION:vpc-…,subnet-…,sg-…,fs-…`. */
  readonly existing?: readonly string[];
}

export interface Emulator {
  readonly url: string;
  stop(): Promise<void>;
}

export async function startEmulator(options: EmulatorOptions, env: Environment): Promise<Emulator> {
  const { port = 0, account = SANDBOX_ACCOUNT, zones = [], existing = [] } = options;
  const flags = [
    `--port=${port}`,
    `--account=${account}`,
    ...zones.map((zone) => `--zone=${zone}`),
    ...existing.map((ids) => `--existing=${ids}`),
  ];
  // -E: the user's PYTHONPATH is for another Python. Detached: a signal to the whole process group must leave
  // Terraform somewhere to save its state. The emulator ends when its input closes, so it can't outlive us.
  const child = spawn("python", ["-B", "-E", packagePath("src/sandbox/emulator"), ...flags], {
    env,
    detached: true,
  });
  let complaints = "";
  const collect = (chunk: Buffer): void => void (complaints += chunk.toString());
  child.stderr.on("data", collect);
  child.on("error", (error) => (complaints += error.message));
  const closed = new Promise<void>((resolve) => child.on("close", () => resolve()));

  for await (const line of createInterface(child.stdout)) {
    const url = /^listening on (\S+)$/.exec(line)?.[1];
    if (!url) continue;
    child.stdout.resume();
    // From here on it speaks only of calls that it can't answer, which the user should see.
    child.stderr.off("data", collect).on("data", (chunk: Buffer) => process.stderr.write(chunk));
    return {
      url,
      stop() {
        child.stdin.destroy();
        return closed;
      },
    };
  }
  await closed;
  throw new UserError({
    message: `the emulator did not start: ${complaints.trim()}.`,
    fix: complaints.includes("cannot listen") ? "Choose another port, or none to get a free one." : undefined,
  });
}

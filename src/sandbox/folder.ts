import type { Isolation } from "../toolkit/terraform/manifest";

/** Returns the sandbox's own folder, when this process runs inside one. It must then touch no real state or lock file. */
export function sandboxFolder(): string | undefined {
  return process.env.MIRRORFORM_SANDBOX || undefined;
}

/** Returns what keeps the engine away from real states, when this process runs inside a sandbox. */
export function sandboxIsolation(): Isolation | undefined {
  const folder = sandboxFolder();
  return folder === undefined ? undefined : { folder, name: "the sandbox" };
}

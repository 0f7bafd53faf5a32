import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { STACK_FILE } from "../../toolkit/terraform/manifest";

/** Replaces the last synthesis with a finished one. What Terraform keeps in the stacks' folders stays. */
export function publish(draft: string, outdir: string): void {
  removeEarlierOutput(join(outdir, "stacks"));
  mkdirSync(outdir, { recursive: true });
  moveInto(draft, outdir);
}

/** A stack, or a file that it brings along, that is no longer part of the app must not stay around to be applied. */
function removeEarlierOutput(stacksFolder: string): void {
  if (!existsSync(stacksFolder)) return;
  for (const name of readdirSync(stacksFolder)) {
    const folder = join(stacksFolder, name);
    if (!existsSync(join(folder, STACK_FILE))) continue;
    for (const ours of [STACK_FILE, "modules", "assets", "portal"])
      rmSync(join(folder, ours), { recursive: true, force: true });
    if (readdirSync(folder).length === 0) rmSync(folder, { recursive: true });
  }
}

function moveInto(source: string, target: string): void {
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    if (entry.isDirectory() && existsSync(to)) moveInto(from, to);
    else move(from, to);
  }
}

function move(from: string, to: string): void {
  try {
    renameSync(from, to);
  } catch (error) {
    // The two are on different file systems.
    if ((error as NodeJS.ErrnoException).code !== "EXDEV") throw error;
    cpSync(from, to, { recursive: true });
  }
}

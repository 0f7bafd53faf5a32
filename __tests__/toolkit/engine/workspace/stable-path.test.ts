import { mkdirSync, realpathSync, renameSync, symlinkSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeScratch } from "../../../../src/support/scratch";
import { claimStablePath } from "../../../../src/toolkit/engine/workspace/stable-path";
import { folderWith } from "../../../helpers/folders";

function stackWithWorkspaces() {
  const folder = realpathSync(folderWith());
  const stack = { name: "a", folder, dependencies: [], isolation: { name: "test", folder: folderWith() } };
  const open = () => {
    const root = makeScratch(stack.isolation.folder);
    mkdirSync(root + folder, { recursive: true });
    writeFileSync(join(root + folder, "main.tf"), "locals { here = path.cwd }");
    return { root, cwd: root + folder };
  };
  return { stack, open };
}

/** Leaves the link as a run does whose lock has expired. */
async function leaveLinkTo(target: string, stack, workspace) {
  const stable = await claimStablePath(stack, workspace);
  stable.release();
  unlinkSync(stable.root);
  symlinkSync(target, stable.root);
  return stable;
}

test("every run gets one path, which leads to its workspace and afterwards to the stack", async () => {
  const { stack, open } = stackWithWorkspaces();
  const paths = new Set();
  for (const workspace of [open(), open()]) {
    const stable = await claimStablePath(stack, workspace);
    paths.add(stable.path);
    expect(realpathSync(stable.path)).toBe(workspace.cwd);
    stable.release();
    expect(realpathSync(stable.path)).toBe(stack.folder);
  }
  expect(paths.size).toBe(1);
});

test("a suspended run keeps its path after its lock has expired", async () => {
  const { stack, open } = stackWithWorkspaces();
  const suspended = open();
  const { path } = await leaveLinkTo(suspended.root, stack, open());
  expect(await claimStablePath(stack, open())).toBeUndefined();
  expect(realpathSync(path)).toBe(suspended.cwd);
});

test("a killed run's path is taken", async () => {
  const { stack, open } = stackWithWorkspaces();
  const { root } = open();
  const killed = root.replace(`mirrorform-${process.pid}.`, `mirrorform-${2 ** 30}.`);
  renameSync(root, killed);
  const { path } = await leaveLinkTo(killed, stack, open());
  const next = open();
  const stable = await claimStablePath(stack, next);
  expect(realpathSync(path)).toBe(next.cwd);
  stable.release();
});

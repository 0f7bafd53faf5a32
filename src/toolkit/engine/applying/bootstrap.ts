import { rmSync } from "node:fs";
import { join } from "node:path";
import type { SynthesizedStack } from "../../terraform/manifest";
import { plan, type PlanJson } from "../../terraform/plan";
import type { RunOptions } from "../../terraform/run";
import type { Variables } from "../../terraform/variables";
import { type Backend, forgetChecksum } from "../states/backend";
import { bootstrapStateOf } from "../states/rescued";
import { writeState } from "../supervisor";
import { configurationForCopy, type Workspace, writeConfiguration, writeFile } from "../workspace";

const IMPORTS = "mirrorform-imports.tf.json";

/**
 * Plans a stack that creates its own backend, in a detached workspace. Nothing local has to survive a run,
 * since the next one adopts the bucket and the table that it left.
 */
export async function planBootstrap(
  run: RunOptions,
  { location, hasBucket, hasTable }: Backend,
  variables: Variables,
): Promise<PlanJson> {
  const shown = await plan(run, variables);
  const imports = (shown.resource_changes ?? []).flatMap(({ address, type, change }) => {
    const { bucket, name } = (change.after ?? {}) as { bucket?: string; name?: string };
    if (hasBucket && type === "aws_s3_bucket" && bucket === location.bucket)
      return { to: address, id: bucket };
    if (hasTable && type === "aws_dynamodb_table" && name === location.dynamodb_table)
      return { to: address, id: name };
    return [];
  });
  if (imports.length === 0) return shown;
  writeFile(run, IMPORTS, JSON.stringify({ import: imports }));
  return plan(run, variables);
}

/** Moves the state of an applied state stack into the bucket that it made. An interrupt waits for this. */
export async function moveStateToBucket(
  stack: SynthesizedStack,
  workspace: Workspace,
  backend: Backend,
): Promise<void> {
  if (backend.hasTable) await forgetChecksum(backend.location);
  rmSync(join(workspace.cwd, IMPORTS), { force: true });
  writeConfiguration(workspace.run, configurationForCopy(stack));
  await writeState(stack, workspace, ["init", "-no-color", "-migrate-state", "-force-copy"]);
  rmSync(bootstrapStateOf(stack), { force: true });
}

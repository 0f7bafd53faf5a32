import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../../support/hash";
import { STACK_FILE, type SynthesizedStack } from "../../terraform/manifest";
import { withScratch } from "../../../support/scratch";
import { backendOf, readConfiguration } from "../stacks/configuration";
import { stateIdentity } from "../stacks/upstream";
import { localStatePath } from "../workspace";

export type BackendBlock = ReturnType<typeof backendOf>;

/** Returns where a stack's state is, as messages show it. Two stacks share a state exactly when this is the same. */
export function stateAddress(stack: SynthesizedStack): string {
  return addressOf(stack, backendBlockOf(stack));
}

/** Returns the address of the state in another backend that the stack may have had. */
export function addressOf(stack: SynthesizedStack, { type, settings }: BackendBlock): string {
  const { bucket, key, path } = settings;
  const workspace = terraformWorkspace();
  const suffix = workspace ? ` (workspace ${workspace})` : "";
  if (type === "local") return String(path) + suffix;
  if (type === "s3" && typeof bucket === "string" && typeof key === "string")
    return `s3://${bucket}/${key}${suffix}`;
  // Its settings may hold a password.
  return `the ${type} backend ${sha256(JSON.stringify(stateIdentity(stack, type, settings))).slice(0, 8)}${suffix}`;
}

/** Returns the selected Terraform workspace, unless that is the default one. */
export function terraformWorkspace(): string | undefined {
  const { TF_WORKSPACE } = process.env;
  return TF_WORKSPACE && TF_WORKSPACE !== "default" ? TF_WORKSPACE : undefined;
}

/** Returns a stack's backend, with an absolute path if it is local. */
export function backendBlockOf(stack: SynthesizedStack): BackendBlock {
  const { type, settings } = backendOf(readConfiguration(stack));
  if (type !== "local") return { type, settings };
  return { type, settings: { ...settings, path: localStatePath(stack, settings.path) } };
}

/** Runs `work` with a stand-in for the stack that has another backend, and no resources of its own. */
export function withBackend<T>(
  stack: SynthesizedStack,
  { type, settings }: BackendBlock,
  work: (other: SynthesizedStack) => Promise<T>,
): Promise<T> {
  const { required_providers } = readConfiguration(stack).terraform ?? {};
  return withScratch((folder) => {
    const terraform = { required_providers, backend: { [type]: settings } };
    writeFileSync(join(folder, STACK_FILE), JSON.stringify({ terraform }));
    return work({ ...stack, folder, origin: stack.origin ?? stack.folder, dependencies: [] });
  });
}

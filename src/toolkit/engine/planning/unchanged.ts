import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../../support/hash";
import { hints } from "../../../support/hints";
import { orWarn } from "../../plan/events";
import { type PlanJson, priorResources } from "../../terraform/plan";
import { LOCK_FILE } from "../../terraform/schema";
import { readReceipt, updateReceipt } from "../states/receipts";
import type { Draft, Scope } from "../scope";
import { readState, type State } from "../states/read";
import { declaredBy, variablesOf } from "../target";
import type { LinkedStack, RemoteStateRef } from "../stacks/upstream";

export const UNCHANGED = "Unchanged since the last apply. Drift there isn't seen.";
const CANT_TELL = "Can't tell whether it changed, so it is planned";

const ALTERS_PLAN = /-(var|target|exclude|replace|refresh|destroy)/;

/**
 * Returns the stacks whose configuration, state and inputs are as their last apply left them. Whatever can't be told is
 * left for Terraform to plan.
 */
export async function unchangedStacks(scope: Scope): Promise<Set<string>> {
  const all = [...scope.stacks, ...scope.leftOut];
  const states = new Map<string, Promise<State>>();
  const stateOf = async (name?: string): Promise<State | undefined> => {
    const stack = all.find((each) => each.name === name);
    if (stack && !states.has(stack.name))
      states.set(stack.name, readState(stack, { signal: scope.io.signal }));
    return stack && states.get(stack.name);
  };

  const isUnchanged = async (stack: LinkedStack): Promise<boolean> => {
    const receipt = scope.isDetached(stack) ? undefined : await readReceipt(stack);
    if (!receipt?.state || receipt.configuration !== fingerprint(scope, stack)) return false;
    const state = await stateOf(stack.name);
    if (!state?.deployed || receipt.state !== state.digest) return false;
    const inputs = await Promise.all(
      stack.remoteStates.map(async (ref) => {
        const outputs = Object.entries((await stateOf(ref.from[0]))?.outputs ?? {});
        return valuesRead(ref, Object.fromEntries(outputs.map(([name, { value }]) => [name, value])));
      }),
    );
    return receipt.inputs === sha256(JSON.stringify(inputs));
  };
  const found = new Set<string>();
  const check = (stack: LinkedStack): Promise<void> =>
    orWarn(scope.io, CANT_TELL, async () => (await isUnchanged(stack)) && found.add(stack.name), stack.name);
  await Promise.all(scope.stacks.map(check));
  return found;
}

/** Returns a digest of all that Terraform takes from this machine. Nothing when `TF_CLI_ARGS` alters the plan. */
export function fingerprint(scope: Scope, stack: LinkedStack): string | undefined {
  const { TF_CLI_ARGS = "", TF_CLI_ARGS_plan = "" } = process.env;
  if (ALTERS_PLAN.test(`${TF_CLI_ARGS} ${TF_CLI_ARGS_plan}`)) return undefined;
  const names = declaredBy(stack);
  const { files, values } = variablesOf(scope.target, stack);
  const lock = join(stack.folder, LOCK_FILE);
  return sha256(
    JSON.stringify([
      scope.hashes.get(stack.name),
      names.map((name) => process.env[`TF_VAR_${name}`]),
      existsSync(lock) && readFileSync(lock, "utf8"),
      ...(names.length > 0 ? files.map(({ base64 }) => base64) : []),
      ...Object.entries(values).sort(),
    ]),
  );
}

/** Voids the receipt before an apply, since a Terraform that is killed changes things and leaves the state as it was. */
export function forgetApplied(scope: Scope, stack: LinkedStack): Promise<void> {
  // A write takes no permission to delete.
  const voided = { configuration: undefined, inputs: undefined, state: undefined };
  return noting(scope, stack, () => updateReceipt(stack, voided));
}

/** Notes that the stack is as its exact plan said. `wasApplied` is false when that plan had no changes. */
export function rememberApplied(
  scope: Scope,
  stack: LinkedStack,
  { fingerprint: configuration, shown = {}, state: planned }: Draft,
  wasApplied: boolean,
): Promise<void> {
  return noting(scope, stack, async () => {
    const inputs = inputsOf(stack, shown);
    if (scope.mode === "destroy" || configuration === undefined || inputs === undefined) return;
    const { version, digest } = await readState(stack, {});
    if (digest && (wasApplied || version === planned))
      await updateReceipt(stack, { configuration, inputs, state: digest });
  });
}

/** Returns a digest of the remote outputs that Terraform read for a plan. Nothing if it read a state that we can't follow. */
function inputsOf({ remoteStates }: LinkedStack, shown: PlanJson): string | undefined {
  const sources = priorResources(shown).filter(({ type }) => type === "terraform_remote_state");
  const inputs = remoteStates.flatMap((ref) => {
    const source = sources.find(({ address }) => address === `data.terraform_remote_state.${ref.source}`);
    return source && ref.isCertain ? [valuesRead(ref, source.values?.outputs)] : [];
  });
  const isDeferred = shown.resource_changes?.some(({ type }) => type === "terraform_remote_state");
  const isComplete = !isDeferred && inputs.length === sources.length && inputs.length === remoteStates.length;
  return isComplete ? sha256(JSON.stringify(inputs)) : undefined;
}

function valuesRead({ outputs }: RemoteStateRef, values: unknown): unknown[] {
  const byName = new Map<string, unknown>(Object.entries(values ?? {}));
  return (outputs ?? [...byName.keys()]).toSorted().map((name) => [name, byName.get(name)]);
}

function noting({ io }: Scope, { name }: LinkedStack, work: () => Promise<void>): Promise<void> {
  return orWarn(io, `Can't note this apply for ${hints().option("changed")}`, work, name);
}

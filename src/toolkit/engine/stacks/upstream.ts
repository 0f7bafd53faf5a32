import { isDeepStrictEqual } from "node:util";
import { referencesIn } from "../../hcl/syntax/references";
import type { SynthesizedStack } from "../../terraform/manifest";
import { backendOf, readConfiguration, type RemoteState, type Settings } from "./configuration";
import { localStatePath } from "../workspace";

/** A `terraform_remote_state` data source, and what it takes from which stack. */
export interface RemoteStateRef {
  readonly source: string;
  /** The stacks that it may read: one, unless only Terraform can work out where it points. */
  readonly from: readonly string[];
  readonly isCertain: boolean;
  /** Left out when the stack uses the outputs as a whole. */
  readonly outputs?: readonly string[];
}

/** The settings that say which state is meant, in any backend. The rest say how to reach it. */
const STATE_SETTINGS = [
  ...["bucket", "key", "prefix", "path", "address", "organization", "workspaces"],
  ...["storage_account_name", "container_name", "conn_str", "schema_name", "secret_suffix"],
];

/** Returns what tells one state from another, in any backend. */
export function stateIdentity(stack: SynthesizedStack, type: string, settings: Settings = {}): unknown[] {
  if (type === "local") return [type, localStatePath(stack, settings.path)];
  return [type, ...STATE_SETTINGS.map((name) => settings[name])];
}

/** Returns what a stack reads from the `others`. */
function remoteStatesOf(stack: SynthesizedStack, others: readonly SynthesizedStack[]): RemoteStateRef[] {
  const configuration = readConfiguration(stack);
  const sources = Object.entries(configuration.data?.terraform_remote_state ?? {});
  const references = referencesIn(configuration);
  const identities = others.map((other) => {
    const { type, settings } = backendOf(readConfiguration(other));
    return { name: other.name, identity: stateIdentity(other, type, settings) };
  });

  return sources.flatMap(([source, remote]): RemoteStateRef[] => {
    const identity = stateIdentity(stack, remote.backend, remote.config);
    const names = references
      .filter(({ address }) => address === `data.terraform_remote_state.${source}`)
      .map(({ steps }) => (steps[0] === "outputs" ? steps[1] : undefined));
    const outputs = names.every((name) => name !== undefined) ? [...new Set(names)] : undefined;
    if (isComputed(identity, remote))
      return [{ source, from: stack.dependencies, isCertain: false, outputs }];
    const match = identities.find((other) => isDeepStrictEqual(other.identity, identity));
    return match && isOwnWorkspace(remote) ? [{ source, from: [match.name], isCertain: true, outputs }] : [];
  });
}

function isComputed(identity: unknown, remote: RemoteState): boolean {
  const isRepeated = "count" in remote || "for_each" in remote;
  return isRepeated || JSON.stringify([identity, !isOwnWorkspace(remote) && remote.workspace]).includes("${");
}

function isOwnWorkspace({ workspace = "default" }: RemoteState): boolean {
  return ["${terraform.workspace}", process.env.TF_WORKSPACE ?? "default"].includes(workspace);
}

export interface LinkedStack extends SynthesizedStack {
  readonly remoteStates: readonly RemoteStateRef[];
}

/** Adds what each stack reads, and makes it depend on those stacks even where the app doesn't say so. */
export function link(stacks: readonly SynthesizedStack[]): LinkedStack[] {
  return stacks.map((stack) => {
    const remoteStates = remoteStatesOf(
      stack,
      stacks.filter((other) => other !== stack),
    );
    const dependencies = [...new Set([...stack.dependencies, ...remoteStates.flatMap(({ from }) => from)])];
    return { ...stack, dependencies, remoteStates };
  });
}

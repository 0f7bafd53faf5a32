import { isDeepStrictEqual } from "node:util";
import type { SynthesizedStack } from "../terraform/manifest";
import { backendOf, readConfiguration, type RemoteState, type Settings } from "./configuration";
import { localStatePath } from "./workspace";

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
const PLACE = [
  ...["bucket", "key", "prefix", "path", "address", "organization", "workspaces"],
  ...["storage_account_name", "container_name", "conn_str", "schema_name", "secret_suffix"],
];

/** What tells one state from another, in any backend. */
export function placeOf(stack: SynthesizedStack, type: string, settings: Settings = {}): unknown[] {
  if (type === "local") return [type, localStatePath(stack, settings.path)];
  return [type, ...PLACE.map((name) => settings[name])];
}

/** Matches each mention of a data source. `$1` is the output's name, where the mention has one. */
function mentionsOf(source: string): RegExp {
  const name = source.replace(/[^\w-]/g, "\\$&");
  return new RegExp(
    String.raw`\bdata\.terraform_remote_state\.${name}(?![\w-])(?:\.outputs(?:\.|\[\\"(?=[\w-]+\\"\]))([\w-]+))?`,
    "g",
  );
}

/** What a stack reads from the `others`. */
function readingsOf(stack: SynthesizedStack, others: readonly SynthesizedStack[]): RemoteStateRef[] {
  const configuration = readConfiguration(stack);
  const sources = Object.entries(configuration.data?.terraform_remote_state ?? {});
  const text = JSON.stringify(configuration);
  const places = others.map((other) => {
    const { type, settings } = backendOf(readConfiguration(other));
    return { name: other.name, place: placeOf(other, type, settings) };
  });

  return sources.flatMap(([source, remote]): RemoteStateRef[] => {
    const place = placeOf(stack, remote.backend, remote.config);
    const names = [...text.matchAll(mentionsOf(source))].map(([, output]) => output);
    const outputs = names.every((name) => name !== undefined) ? [...new Set(names)] : undefined;
    if (isComputed(place, remote)) return [{ source, from: stack.dependencies, isCertain: false, outputs }];
    const match = places.find((other) => isDeepStrictEqual(other.place, place));
    return match && isOwnWorkspace(remote) ? [{ source, from: [match.name], isCertain: true, outputs }] : [];
  });
}

function isComputed(place: unknown, remote: RemoteState): boolean {
  const isRepeated = "count" in remote || "for_each" in remote;
  return isRepeated || JSON.stringify([place, !isOwnWorkspace(remote) && remote.workspace]).includes("${");
}

function isOwnWorkspace({ workspace = "default" }: RemoteState): boolean {
  return ["${terraform.workspace}", process.env.TF_WORKSPACE ?? "default"].includes(workspace);
}

export interface LinkedStack extends SynthesizedStack {
  readonly readings: readonly RemoteStateRef[];
}

/** Adds what each stack reads, and makes it depend on those stacks even where the app doesn't say so. */
export function link(stacks: readonly SynthesizedStack[]): LinkedStack[] {
  return stacks.map((stack) => {
    const readings = readingsOf(
      stack,
      stacks.filter((other) => other !== stack),
    );
    const dependencies = [...new Set([...stack.dependencies, ...readings.flatMap(({ from }) => from)])];
    return { ...stack, dependencies, readings };
  });
}

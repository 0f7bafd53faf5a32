import { RE2JS } from "re2js";
import type { Io } from "../../plan/events";
import type { Value, Values } from "../../plan/model";
import { mask, secretsIn } from "../../terraform/mask";
import { stacksOf, type Target } from "../target";
import type { State } from "../state";
import { requireState } from "../states/lost";

/** A resource must pass every filter that is given. */
export interface ResourceFilters {
  /** Any of these stacks. */
  readonly stacks?: readonly string[];
  /** Any of these types, in which `*` and `?` are wildcards. */
  readonly types?: readonly string[];
  /** The whole address, in which `*` and `?` are wildcards. */
  readonly address?: string;
  /** All of these, each `KEY` or `KEY=VALUE`. */
  readonly tags?: readonly string[];
}

export interface DeployedResource {
  readonly stack: string;
  readonly address: string;
  readonly type: string;
  readonly id: Value;
  readonly arn: Value;
  readonly tags: Values;
}

export interface StageResources {
  readonly stage: string;
  readonly notDeployed: readonly string[];
  readonly resources: readonly DeployedResource[];
}

export interface StageOutputs {
  readonly stage: string;
  readonly notDeployed: readonly string[];
  /** By stack, then by name. */
  readonly outputs: Readonly<Record<string, Values>>;
}

type Named = State & { readonly name: string };

function readStates(target: Target, names: readonly string[] | undefined, io: Io): Promise<Named[]> {
  return Promise.all(
    stacksOf(target, names).map(async (stack) => ({
      name: stack.name,
      ...(await requireState(target, stack, io)),
    })),
  );
}

const notDeployed = (states: Named[]): string[] =>
  states.filter(({ deployed }) => !deployed).map(({ name }) => name);

const secretsOf = ({ instances }: State): string[] =>
  instances.flatMap(({ attributes, sensitive }) => secretsIn(attributes, sensitive));

/** What the stage's states hold. */
export async function resources(
  target: Target,
  filters: ResourceFilters = {},
  io: Io = {},
): Promise<StageResources> {
  const { stacks, types = [], address = "*", tags = [] } = filters;
  const states = await readStates(target, stacks, io);
  const typePatterns = (types.length > 0 ? types : ["*"]).map(glob);
  const addressPattern = glob(address);
  const found = states
    .flatMap(describe)
    .filter((resource) => typePatterns.some((pattern) => pattern.matches(resource.type)))
    .filter((resource) => addressPattern.matches(resource.address))
    .filter((resource) => tags.every((tag) => hasTag(resource.tags, tag)));
  return { stage: target.stage, notDeployed: notDeployed(states), resources: found };
}

function describe(state: Named): DeployedResource[] {
  const secrets = secretsOf(state);
  return state.instances.map(({ address, type, attributes, sensitive }) => {
    const {
      id = null,
      arn = null,
      tags,
      tags_all,
      tag,
    } = mask(attributes, sensitive, undefined, { secrets }) as Values;
    // An Auto Scaling group has blocks where others have a map.
    const fromBlocks = (Array.isArray(tag) ? (tag as Values[]) : []).flatMap(({ key, value = null }) =>
      typeof key === "string" ? [[key, value] as const] : [],
    );
    const merged = { ...Object.fromEntries(fromBlocks), ...asMap(tags_all), ...asMap(tags) };
    // The provider copies tags into tags_all without their mark.
    const hidden = asMap(tags).$sensitive === true;
    return { stack: state.name, address, type, id, arn, tags: hidden ? asMap(tags) : merged };
  });
}

function asMap(value: Value | undefined): Values {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Values) : {};
}

function hasTag(tags: Values, filter: string): boolean {
  const [key = "", ...value] = filter.split("=");
  return Object.hasOwn(tags, key) && (value.length === 0 || tags[key] === value.join("="));
}

/** Brackets are plain text here, since addresses are full of them. */
function glob(pattern: string): RE2JS {
  const parts = [...pattern].map((char) => (char === "*" ? ".*" : char === "?" ? "." : RE2JS.quote(char)));
  return RE2JS.compile(parts.join(""), RE2JS.DOTALL);
}

/** The outputs of each deployed stack, with sensitive ones masked. */
export async function outputs(target: Target, io: Io = {}): Promise<StageOutputs> {
  const states = await readStates(target, undefined, io);
  const masked = (state: State): Values => {
    const secrets = secretsOf(state);
    return Object.fromEntries(
      Object.entries(state.outputs).map(([name, { value, sensitive }]) => [
        name,
        mask(value, sensitive, undefined, { secrets }),
      ]),
    );
  };
  return {
    stage: target.stage,
    notDeployed: notDeployed(states),
    outputs: Object.fromEntries(
      states.filter(({ deployed }) => deployed).map((state) => [state.name, masked(state)]),
    ),
  };
}

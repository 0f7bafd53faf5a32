import { TerraformElement, type TerraformStack } from "cdktf";
import { FileSystem } from "../modules/file-system";
import { OnDemand } from "../modules/on-demand";
import { PrivateBucket } from "../modules/private-bucket";
import { StateBackend } from "../modules/state-backend";

const TYPE = "terraform_data";
const NAME = "mirrorform_guard";
const MODULE = /^module\.[\w-]+(\[[^\]]*\])?$/;

type Block = Readonly<Record<string, unknown>>;
type Config = Readonly<Record<string, Block | undefined>>;

export interface Move {
  readonly from: string;
  readonly to: string;
}

/** Returns the address of the guard of one module, such as `module.files`. */
export const guardOf = (module: string): string => `${TYPE}.${NAME}[${JSON.stringify(module)}]`;

/**
 * Returns a stack's JSON with a guard that makes Terraform refuse to lose a file system or bucket of our modules.
 *
 * `prevent_destroy` vanishes with the block that carries it, so no block in or beside a module outlives its renaming.
 * This block is there even in a stack that holds nothing, with an instance for each module. A module that is renamed
 * or removed leaves its instance behind, and Terraform refuses to destroy that. `logGroups` get one too, by name.
 */
export function withDeletionGuard(
  stack: TerraformStack,
  config: Config,
  logGroups: readonly string[],
): Config {
  const guard = {
    for_each: identities(stack, config, logGroups),
    triggers_replace: "${each.value}",
    lifecycle: { prevent_destroy: true },
  };
  const resource = { ...config.resource, [TYPE]: { ...(config.resource?.[TYPE] as Block), [NAME]: guard } };
  return withMoves({ ...config, resource }, guardMoves(config));
}

/** Returns a stack's JSON with these `moved` blocks beside its own. */
export function withMoves(config: Config, moves: readonly Move[]): Config {
  if (moves.length === 0) return config;
  return { ...config, moved: [...blocksIn(config.moved), ...moves] as unknown as Block };
}

/** Returns what must stay the same of each module that holds data, by its address, and of each log group. */
function identities(stack: TerraformStack, config: Config, logGroups: readonly string[]): Block | string {
  const single = logGroups.map((name): [key: string, identity: string] => [
    name,
    `{ log_group = "${name}" }`,
  ]);
  const repeated: string[] = [];
  for (const holder of stack.node.findAll().filter((each) => TerraformElement.isTerraformElement(each))) {
    const call = config.module?.[holder.friendlyUniqueId] as Block | undefined;
    const identity = call && identityOf(holder, call);
    if (!identity) continue;
    const address = `module.${holder.friendlyUniqueId}`;
    if (call.for_each === undefined && call.count === undefined) single.push([address, identity(address)]);
    else
      repeated.push(
        `{ for key, one in ${address} : "${address}[\${jsonencode(key)}]" => ${identity("one")} }`,
      );
  }
  if (repeated.length === 0)
    return Object.fromEntries(single.map(([address, identity]) => [address, `\${${identity}}`]));
  const maps = [...single.map(([address, identity]) => `{ "${address}" = ${identity} }`), ...repeated];
  return `\${merge(${maps.join(", ")})}`;
}

/** Returns a function from a reference to the module to an HCL expression, or nothing if it holds no data. */
function identityOf(holder: TerraformElement, { source }: Block): ((module: string) => string) | undefined {
  if (holder instanceof PrivateBucket) return (module) => `{ bucket = ${module}.name }`;
  if (holder instanceof StateBackend || holder instanceof OnDemand)
    return (module) => `{ bucket = ${module}.bucket_name }`;
  if (!(holder instanceof FileSystem)) return undefined;
  // A copy of the module from elsewhere may lack that output.
  return (module) => (source === "./modules/file-system" ? `${module}.identity` : `{ id = ${module}.id }`);
}

const blocksIn = (section: unknown): Block[] => [section ?? []].flat() as Block[];

/** Returns the moves by which the guard follows a module that is moved, and lets go of one that is only forgotten. */
function guardMoves(config: Config): Move[] {
  const forgotten = blocksIn(config.removed).filter(({ lifecycle }) =>
    blocksIn(lifecycle).some(({ destroy }) => destroy === false),
  );
  return [...blocksIn(config.moved), ...forgotten].flatMap(({ from, to }, index): Move[] => {
    const [source = "", target = ""] = [from, to].map((address) =>
      typeof address === "string" ? address.replace(/^\$\{(.*)\}$/, "$1") : "",
    );
    if (!MODULE.test(source)) return [];
    // Terraform deletes what is moved to an address that no block declares.
    const nowhere = `${TYPE}.${NAME}_lifted_${index}`;
    return [{ from: guardOf(source), to: MODULE.test(target) ? guardOf(target) : nowhere }];
  });
}

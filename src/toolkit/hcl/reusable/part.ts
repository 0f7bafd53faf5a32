import { join, posix } from "node:path";
import { type Problem, UserError } from "../../../support/errors";
import { type JsonNode, readJson } from "../../../support/json";
import { STACK_FILE } from "../../terraform/manifest";
import { LOCK_FILE } from "../../terraform/schema";
import { addressOf } from "../export/addresses";
import { gatherCompanions } from "../export/companions";
import { type Configuration, convert, type TopBlock } from "../export/convert";
import { fileShape } from "../export/grammar";
import { nestedBlocks } from "../export/items";
import { layOut } from "../export/layout";
import { filesLeftBehind } from "../export/outside";
import { argumentsIn } from "../export/rewrite";
import { type LoadedOutlines, loadSchemas } from "../export/schemas";
import { readSettings, type Settings } from "../export/settings";
import { keepState } from "../export/state";
import type { Content } from "../export/write";
import { CONFIGURATION_FILE } from "../language";
import { readBlocks } from "../module/file";
import { freeName, physical } from "../paths";
import { type Attribute, type Block, printHcl } from "../print";
import { HclError } from "../syntax/scanner";
import { nameOf } from "./blocks";

/** One of the stacks that a module is made of. */
export interface ModuleStack {
  readonly name: string;
  /** What it is called inside the module. */
  readonly part: string;
  readonly folder: string;
  /** The stacks that come before it. Those that are not in the module are ignored. */
  readonly dependencies: readonly string[];
  /** The stack that each `terraform_remote_state` reads, by the data source's name, where that is certain. */
  readonly reads: ReadonlyMap<string, string>;
}

/** A stack on its way to being a module. Each step of the export changes it in place. */
export class Part {
  readonly warnings: Problem[] = [];
  /** The arguments that the root gives it from other parts, as expressions. */
  readonly wired = new Map<string, string>();
  /** The outputs that cdktf made for other stacks, and those of them that another part reads. */
  readonly plumbing = new Set<string>();
  readonly internal = new Set<string>();
  readonly reads: Map<string, string>;
  private tops: TopBlock[];

  constructor(
    readonly stack: ModuleStack,
    private readonly original: Configuration,
    readonly files: Map<string, Content>,
  ) {
    this.tops = [...original.blocks];
    this.reads = new Map(stack.reads);
  }

  get configuration(): Configuration {
    return { ...this.original, blocks: this.tops };
  }

  set configuration({ blocks }: Configuration) {
    this.tops = [...blocks];
  }

  blocks(type?: string): Block[] {
    return this.tops.map(({ block }) => block).filter((block) => type === undefined || block.type === type);
  }

  add(block: Block): void {
    this.tops.push({ block, construct: [] });
  }

  remove(blocks: readonly Block[]): void {
    this.tops = this.tops.filter(({ block }) => !blocks.includes(block));
  }

  /** Adds a variable, under another name if its own is taken, and returns that name. */
  declare(variable: Block): string {
    const taken = this.blocks("variable").map(nameOf);
    const name = freeName(nameOf(variable), (each) => taken.includes(each));
    this.add({ ...variable, labels: [name] });
    return name;
  }

  /** The arguments that Terraform evaluates, and in which a variable or a local value may stand. */
  expressions(): [Attribute, Block[]][] {
    return this.blocks()
      .filter(({ type }) => !["terraform", "variable", "provider", "removed"].includes(type))
      .flatMap((block) => argumentsIn(block))
      .filter(([attribute, around]) => attribute.value.kind === "expression" && !isStatic(attribute, around));
  }

  /** A problem with an argument, at its place in the stack's JSON. */
  problemAt({ path }: Attribute, message: string, fix?: string): Problem {
    const at = this.original.origins.get(path)?.at ?? { file: join(this.stack.folder, STACK_FILE) };
    return { at, message: `${path}: ${message}`, fix };
  }

  problemWith(block: Block, message: string, fix?: string): Problem {
    return {
      at: { file: join(this.stack.folder, STACK_FILE) },
      message: `${addressOf(block)}: ${message}`,
      fix,
    };
  }

  /** All of its files, by their paths. */
  print(): Map<string, Content> {
    const files = new Map(this.files);
    const isTaken = (base: string): boolean => files.has(`${base}.tf`) || files.has(`${base}.tofu`);
    for (const [name, items] of layOut(this.configuration))
      files.set(`${freeName(name, isTaken)}.tf`, { text: printHcl(items) });
    return files;
  }
}

function isStatic({ name }: Attribute, around: readonly Block[]): boolean {
  const [top] = around;
  if (top?.type === "module" && around.length === 1) return name === "source" || name === "version";
  // What runs at a destroy may refer only to its own resource.
  const runsAtDestroy = ({ body }: Block): boolean =>
    body.some((item) => item.kind === "attribute" && item.name === "when" && item.value.json === "destroy");
  const isConnection = top && around[1]?.type === "connection" && nestedBlocks(top).some(runsAtDestroy);
  return name === "prevent_destroy" || around.some(runsAtDestroy) || isConnection === true;
}

/** Returns a stack's JSON, its settings, and what converts it. */
export async function openStack(
  folder: string,
  outlines: LoadedOutlines,
  signal?: AbortSignal,
): Promise<{ root: JsonNode; settings: Settings; read: () => Configuration }> {
  const root = readJson(join(folder, STACK_FILE));
  const settings = readSettings(folder, root);
  const shape = fileShape(await loadSchemas(root, folder, settings.requirements, outlines, signal));
  return { root, settings, read: () => convert(root, shape) };
}

/** The paths in `excluded` stay behind. */
export async function readPart(
  stack: ModuleStack,
  excluded: readonly string[],
  outlines: LoadedOutlines,
  signal?: AbortSignal,
): Promise<Part> {
  const { root, settings, read } = await openStack(stack.folder, outlines, signal);
  const configuration = read();
  if (configuration.blocks.length === 0) throw root.error("The stack is empty.", "Run cdktf synth again.");
  try {
    for (const { block } of configuration.blocks) printHcl([block]);
  } catch (error) {
    if (!(error instanceof HclError)) throw error;
    throw (configuration.origins.get(error.path) ?? root).error(error.message);
  }

  const from = physical(stack.folder);
  const { states } = keepState(read(), settings, { from, to: from });
  const files = gatherCompanions(configuration, from, [...excluded, ...states]);
  // These belong to one deployment, and may hold its secrets.
  for (const path of files.keys())
    if (path === LOCK_FILE || /^[^/]*\.tfvars(\.json)?$/.test(path)) files.delete(path);
  refuseHandWritten(from, [...files.keys()]);

  const part = new Part(stack, configuration, files);
  part.warnings.push(...filesLeftBehind(configuration, from));
  return part;
}

/** A file that is copied as it is can't lose its provider, or have its variables and outputs passed on. */
function refuseHandWritten(folder: string, paths: readonly string[]): void {
  const files = paths
    .filter((path) => posix.dirname(path) === "." && CONFIGURATION_FILE.test(path))
    .map((path) => join(folder, path));
  const file = files.find((each) => readBlocks(each).length > 0);
  if (file === undefined) return;
  throw new UserError("unsupported", {
    at: { file },
    message: "A module can't be made of a stack that has hand-written configuration beside its JSON.",
    fix: "Move this file into a module that the stack calls, or write it in the app.",
  });
}

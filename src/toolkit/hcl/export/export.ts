import { join, posix } from "node:path";
import type { Problem } from "../../../support/errors";
import { type JsonNode, readJson } from "../../../support/json";
import { interrupted } from "../../../support/signals";
import { STACK_FILE } from "../../terraform/manifest";
import { refuseUndeclared, type VariableOptions, type Variables } from "../../terraform/variables";
import { freeName, physical, wayTo } from "../paths";
import { printHcl } from "../print";
import { HclError } from "../syntax/scanner";
import { gatherCompanions } from "./companions";
import { type Configuration, convert } from "./convert";
import { fileShape } from "./grammar";
import { layOut } from "./layout";
import { filesLeftBehind } from "./outside";
import { readme } from "./readme";
import { type Names, renameStacks } from "./rename";
import { type LoadedOutlines, loadSchemas } from "./schemas";
import { readSettings } from "./settings";
import { findStacks, type FoundStack, refuseOverlap } from "./stacks";
import { keepState } from "./state";
import { assignmentsFor, declarationsIn, requireValues, variableFile, variablesAround } from "./values";
import { type Content, earlierNames, isFree, README_FILES, writeExport } from "./write";

export interface ExportOptions extends VariableOptions {
  /** One stack's folder, or a whole `cdktf.out`. */
  readonly from: string;
  readonly out: string;
  /** Gives readable names from the construct paths, with `moved` blocks. */
  readonly rename?: boolean;
  readonly signal?: AbortSignal;
}

export interface ExportedStack {
  readonly name: string;
  /** The folder that holds `cdk.tf.json`. */
  readonly source: string;
  /** The folder that holds the HCL. */
  readonly folder: string;
  /** All that was written or copied, relative to `folder`. */
  readonly files: readonly string[];
  /** With `rename`, the addresses that changed. */
  readonly renamed?: readonly { readonly from: string; readonly to: string }[];
}

export interface ExportResult {
  readonly stacks: readonly ExportedStack[];
  /** The page that gives the stacks' order and the commands. */
  readonly readme?: string;
  /** Files of an earlier export that this one no longer has, relative to `out`. */
  readonly removed: readonly string[];
  readonly warnings: readonly Problem[];
}

/** A stack that is ready to be printed. */
interface Draft extends FoundStack {
  readonly root: JsonNode;
  readonly configuration: Configuration;
  /** The files that go along with it. */
  readonly files: ReadonlyMap<string, Content>;
  /** The sensitive variables whose values are left out. */
  readonly withheld: readonly string[];
  readonly warnings: readonly Problem[];
}

async function draft(
  stack: FoundStack,
  { from, out, signal }: ExportOptions,
  variables: Variables,
  outlines: LoadedOutlines,
): Promise<Draft> {
  const { source, folder } = stack;
  const root = readJson(join(source, STACK_FILE));
  const settings = readSettings(source, root);
  const schemas = await loadSchemas(root, source, settings.requirements, outlines, signal);
  const converted = convert(root, fileShape(schemas));
  if (converted.blocks.length === 0) throw root.error("The stack is empty.", "Run cdktf synth again.");

  const move = { from: physical(source), to: physical(folder) };
  const { configuration, states, warnings } = keepState(converted, settings, move);
  const files = gatherCompanions(configuration, move.from, [physical(from), physical(out), ...states]);

  // An export is made to be committed, so it holds no sensitive value.
  const assignments = assignmentsFor(root, variables);
  const withheld = assignments.filter(({ sensitive }) => sensitive).map(({ name }) => name);
  const values = variableFile(assignments.filter(({ sensitive }) => !sensitive));
  requireValues(configuration, withheld);
  if (values)
    files.set(`${freeName("values", (base) => files.has(`${base}.auto.tfvars`))}.auto.tfvars`, {
      text: values,
    });
  warnings.push(
    ...withheld.map((name) => ({
      at: { file: folder },
      message: `The value of ${name} is sensitive, so it is left out, and Terraform will ask for it.`,
      fix: `Pass it with -var-file or TF_VAR_${name}.`,
    })),
  );

  warnings.push(...filesLeftBehind(configuration, move.from));
  return { ...stack, root, configuration, files, withheld, warnings };
}

/** Returns all the files of a stack. */
function print({ root, files: companions }: Draft, configuration: Configuration): Map<string, Content> {
  const files = new Map(companions);
  try {
    for (const [name, items] of layOut(configuration)) {
      const isTaken = (base: string): boolean => files.has(`${base}.tf`) || files.has(`${base}.tofu`);
      files.set(`${freeName(name, isTaken)}.tf`, { text: printHcl(items) });
    }
  } catch (error) {
    if (!(error instanceof HclError)) throw error;
    throw (configuration.origins.get(error.path) ?? root).error(error.message);
  }
  return files;
}

/** Returns the name for the export's README, if a stack's own files and the user's leave it one. */
async function readmeName(out: string, files: ReadonlyMap<string, Content>): Promise<string | undefined> {
  const brought = new Set([...files.keys()].map((path) => path.toLowerCase()));
  for (const name of README_FILES)
    if (!brought.has(name.toLowerCase()) && (await isFree(out, name))) return name;
  return undefined;
}

/** Writes synthesized stacks as HCL. On any error, the earlier output stays as it was. */
export async function exportHcl(options: ExportOptions): Promise<ExportResult> {
  const { from, out } = options;
  const found = findStacks(options);
  refuseOverlap(options, found);
  const variables = variablesAround(from, options);
  if (options.variables)
    refuseUndeclared(
      variables,
      found.flatMap(({ source }) => [...declarationsIn(readJson(join(source, STACK_FILE))).keys()]),
    );

  const drafts: Draft[] = [];
  const outlines: LoadedOutlines = new Map();
  for (const stack of found) drafts.push(await draft(stack, options, variables, outlines));
  const wayOf = ({ folder }: FoundStack): string => wayTo(out, folder) || ".";
  const earlier = earlierNames(out);
  const named = drafts.map((each) => ({ ...each, earlier: earlier.get(wayOf(each)) }));
  // Going back to the app's names would destroy all that an applied export has moved.
  const renamings = options.rename === true || earlier.size > 0 ? renameStacks(named, { moved: true }) : [];

  const all = new Map<string, Content>();
  const given = new Map<string, Names>();
  const warnings: Problem[] = [];
  const stacks = drafts.map((each, index): ExportedStack => {
    const { name, source, folder } = each;
    const renaming = renamings[index];
    const files = print(each, (renaming ?? each).configuration);
    for (const [path, content] of files) all.set(posix.join(wayOf(each), path), content);
    warnings.push(...each.warnings, ...(renaming?.warnings ?? []));
    if (renaming?.remembered.size) given.set(wayOf(each), renaming.remembered);
    const renamed = renaming && [...renaming.names].map(([old, to]) => ({ from: old, to }));
    return { name, source, folder, files: [...files.keys()].sort(), ...(renamed && { renamed }) };
  });

  const page = await readmeName(out, all);
  if (page) {
    const listed = drafts.map((each) => ({ ...each, folder: each.source, way: wayOf(each) }));
    all.set(page, { text: readme(listed, given.size > 0) });
  }
  if (options.signal?.aborted) throw interrupted();
  const removed = await writeExport(out, all, given);
  return { stacks, ...(page && { readme: join(out, page) }), removed, warnings };
}

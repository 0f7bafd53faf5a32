import { join, posix } from "node:path";
import type { Problem } from "../../../support/errors";
import { readJson } from "../../../support/json";
import { interrupted } from "../../../support/signals";
import { STACK_FILE } from "../../terraform/manifest";
import { refuseUndeclared, type VariableOptions, type Variables } from "../../terraform/variables";
import { freeName, physical, wayTo } from "../paths";
import { printHcl } from "../print";
import { HclError } from "../syntax/scanner";
import { gatherCompanions } from "./companions";
import { convert } from "./convert";
import { fileShape } from "./grammar";
import { layOut } from "./layout";
import { filesLeftBehind } from "./outside";
import { type LoadedOutlines, loadSchemas } from "./schemas";
import { readSettings } from "./settings";
import { findStacks, type Folders, type FoundStack, refuseOverlap } from "./stacks";
import { keepState } from "./state";
import { assignmentsFor, declarationsIn, requireValues, variableFile, variablesAround } from "./values";
import { type Content, writeExport } from "./write";

export interface ExportOptions extends Folders, VariableOptions {
  /** Gives readable names from the construct paths, with `moved` blocks. */
  readonly rename?: boolean;
  readonly signal?: AbortSignal;
}

export interface ExportedStack extends FoundStack {
  /** All that was written or copied, relative to `folder`. */
  readonly files: readonly string[];
  /** With `rename`, the addresses that changed. */
  readonly renamed?: readonly { readonly from: string; readonly to: string }[];
}

export interface ExportResult {
  readonly stacks: readonly ExportedStack[];
  /** Files of an earlier export that this one no longer has, relative to `out`. */
  readonly removed: readonly string[];
  readonly warnings: readonly Problem[];
}

async function translate(
  { source, folder }: FoundStack,
  { from, out, signal }: ExportOptions,
  variables: Variables,
  outlines: LoadedOutlines,
): Promise<{ files: Map<string, Content>; warnings: Problem[] }> {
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

  try {
    for (const [name, items] of layOut(configuration)) {
      const isTaken = (base: string): boolean => files.has(`${base}.tf`) || files.has(`${base}.tofu`);
      files.set(`${freeName(name, isTaken)}.tf`, { text: printHcl(items) });
    }
  } catch (error) {
    if (!(error instanceof HclError)) throw error;
    throw (configuration.origins.get(error.path) ?? root).error(error.message);
  }
  return { files, warnings: [...warnings, ...filesLeftBehind(configuration, move.from)] };
}

/** Writes synthesized stacks as HCL. On any error, the earlier output stays as it was. */
export async function exportHcl(options: ExportOptions): Promise<ExportResult> {
  const jobs = findStacks(options);
  refuseOverlap(options, jobs);
  const variables = variablesAround(options.from, options);
  if (options.variables)
    refuseUndeclared(
      variables,
      jobs.flatMap(({ source }) => [...declarationsIn(readJson(join(source, STACK_FILE))).keys()]),
    );

  const all = new Map<string, Content>();
  const stacks: ExportedStack[] = [];
  const warnings: Problem[] = [];
  const outlines: LoadedOutlines = new Map();
  for (const job of jobs) {
    const translated = await translate(job, options, variables, outlines);
    const prefix = wayTo(options.out, job.folder);
    for (const [path, content] of translated.files) all.set(posix.join(prefix, path), content);
    stacks.push({ ...job, files: [...translated.files.keys()].sort() });
    warnings.push(...translated.warnings);
  }
  if (options.signal?.aborted) throw interrupted();
  return { stacks, removed: await writeExport(options.out, all), warnings };
}

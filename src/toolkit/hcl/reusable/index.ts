import { basename, posix } from "node:path";
import type { Problem } from "../../../support/errors";
import { interrupted } from "../../../support/signals";
import type { ExportResult } from "../export";
import type { LoadedOutlines } from "../export/schemas";
import { type Content, earlierNames, writeExport } from "../export/write";
import { freeName, physical } from "../paths";
import { type Block, printHcl } from "../print";
import { askCaller } from "./caller";
import { example, type Interface } from "./example";
import { anchorFiles } from "./files";
import { EXAMPLE, refuseNewLayout } from "./layout";
import { liftLiterals, type NamedLiteral } from "./literals";
import { giveNames, readNeighbours } from "./names";
import { keepOrder } from "./order";
import { type ModuleStack, type Part, readPart } from "./part";
import {
  mergeRequirements,
  providerAddress,
  settingsBlock,
  takeProviders,
  takeRequirements,
} from "./providers";
import { readme, type ReadmeOptions } from "./readme";
import { assembleRoot, folderOf } from "./root";
import { describeVariables, dropSecretDefaults, dropUnusedVariables } from "./variables";
import { snakeCase, wire } from "./wiring";

export type { ModuleStack };
export { snakeCase };

export interface ModuleOptions extends ReadmeOptions {
  /** In dependency order. */
  readonly stacks: readonly ModuleStack[];
  readonly out: string;
  readonly literals?: readonly NamedLiteral[];
  /** Of variables, by name. */
  readonly descriptions?: Readonly<Record<string, string>> | undefined;
  /** The stacks' own AWS account, where their provider doesn't say. */
  readonly account?: string | undefined;
  /** For stacks whose names are readable already, and promised to stay. */
  readonly keepsNames?: boolean;
  readonly signal?: AbortSignal | undefined;
}

/** What the README and the example call a module in this folder. */
export const moduleName = (out: string): string => snakeCase(basename(physical(out)));

/** Writes stacks as one module. On any error, the earlier output stays as it was. */
export async function exportModule(options: ModuleOptions): Promise<ExportResult> {
  const { stacks, out, signal } = options;
  refuseNewLayout(
    out,
    stacks.map(({ part }) => part),
  );
  const outlines: LoadedOutlines = new Map();
  const parts: Part[] = [];
  for (const stack of stacks) parts.push(await readPart(stack, [physical(out)], outlines, signal));

  const names = options.keepsNames
    ? undefined
    : giveNames(parts, await readNeighbours(parts, outlines, signal), earlierNames(out));
  const files = convertParts(parts, options);
  if (signal?.aborted) throw interrupted();
  const removed = await writeExport(out, files, names);
  const exported = parts.map((part) => {
    const prefix = parts.length > 1 ? `${folderOf(part)}/` : "";
    return {
      name: part.stack.name,
      source: part.stack.folder,
      folder: posix.join(out, prefix, "."),
      files: [...files.keys()]
        .flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : []))
        .sort(),
    };
  });
  const warnings: Problem[] = parts.flatMap((part) => part.warnings);
  return { stacks: exported, removed, warnings };
}

/** Terraform imports only in a root, and a caller has nothing of the stack's to import. */
function dropImports(part: Part): void {
  const imports = part.blocks("import");
  part.remove(imports);
  for (const each of imports.slice(0, 1))
    part.warnings.push(
      part.problemWith(
        each,
        "A module imports nothing, so it creates these resources.",
        "A caller that has them can import them in its root.",
      ),
    );
}

function convertParts(parts: readonly Part[], options: ModuleOptions): Map<string, Content> {
  const uses = takeProviders(parts);
  const own = new Map(parts.map((part) => [part, takeRequirements(part)]));
  const requirements = mergeRequirements([...own.values()]);
  const requirementsOf = (part: Part): typeof requirements => own.get(part) ?? requirements;

  for (const part of parts) {
    dropImports(part);
    wire(part, parts);
    anchorFiles(part);
  }
  liftLiterals(parts, options.literals ?? []);
  for (const part of parts) {
    dropUnusedVariables(part);
    dropSecretDefaults(part);
    askCaller(part, uses, {
      account: options.account,
      version: requirementsOf(part).providers.get("aws")?.version,
    });
    keepOrder(part, parts);
  }
  describeVariables(parts, options.descriptions ?? {});

  const files = new Map<string, Content>();
  const write = (path: string, blocks: readonly Block[]): void => {
    const kept = blocks.filter(({ type, body }) => type !== "terraform" || body.length > 0);
    if (kept.length > 0) files.set(path, { text: printHcl(kept) });
  };
  const [only] = parts.length === 1 ? parts : [];
  const root = only
    ? { variables: only.blocks("variable"), outputs: only.blocks("output"), calls: [] }
    : assembleRoot(parts, uses, requirementsOf);
  for (const part of parts) {
    const aliases = uses.flatMap((use) =>
      use.part === part ? providerAddress(use.provider, use.alias) : [],
    );
    const settings = settingsBlock(requirementsOf(part), aliases);
    if (settings.body.length > 0) part.add(settings);
    for (const [path, content] of part.print())
      files.set(posix.join(only ? "." : folderOf(part), path), content);
  }
  if (!only) {
    write("main.tf", root.calls);
    write("variables.tf", root.variables);
    write("outputs.tf", root.outputs);
    write("versions.tf", [
      settingsBlock(
        requirements,
        uses.map((use) => providerAddress(use.provider, use.moduleAlias)),
      ),
    ]);
  }

  const module: Interface = {
    name: moduleName(options.out),
    folder: basename(physical(options.out)),
    requirements,
    uses,
    ...root,
  };
  for (const [path, blocks] of example(module, options.example ?? {})) write(`${EXAMPLE}/${path}`, blocks);
  files.set(`${freeName("README", (base) => files.has(`${base}.md`))}.md`, {
    text: readme(module, parts, options),
  });
  return files;
}

// A saved plan is applied in another workspace than it was made in, perhaps on another machine.
import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve, sep } from "node:path";
import { type Problem, UserError } from "../../../support/errors";
import { sha256 } from "../../../support/hash";
import { isNested } from "../../plan/compare";
import { type PlanJson, priorResources } from "../../terraform/plan";
import { MODULES } from "../workspace/file-changes";
import { settleAll } from "../stacks/graph";
import type { Draft } from "../scope";
import type { Session } from "../session";
import type { Workspace } from "../workspace";

/** A workspace's root in a plan that doesn't name its own. */
const UNNAMED_ROOT = /\/mirrorform-[A-Za-z0-9]{6}\//;

/** Returns the digests of the files that a plan's data sources wrote, wherever those lie. */
export function plannedFiles(
  shown: PlanJson,
  { cwd, openedAt, seenRoot }: Workspace,
): Pick<Draft, "written" | "seenRoot"> {
  const written = dataValues(shown)
    .filter((path) => (modifiedAt(resolve(cwd, path)) ?? 0) >= openedAt)
    .map((path) => [path, sha256(readFileSync(resolve(cwd, path)))] as const);
  return { written: Object.fromEntries(written), seenRoot };
}

/** Throws if applying a saved plan would look for a file that isn't there, perhaps after it has deleted something. */
export async function refuseLackingFiles(session: Session, drafts: readonly Draft[]): Promise<void> {
  const problems = await settleAll(
    session.stacks.map(async (stack) => {
      const draft = drafts.find(({ name }) => name === stack.name);
      if (draft?.certainty !== "exact" || newValues(draft).length === 0) return [];
      return problemsIn(draft, await session.workspace(stack));
    }),
  );
  if (problems.flat().length > 0) throw new UserError("stale-plan", problems.flat());
}

function problemsIn(draft: Draft, workspace: Workspace): Problem[] {
  const { name, seenRoot } = draft;
  const values = JSON.stringify(newValues(draft));
  if (seenRoot !== workspace.seenRoot && (seenRoot ? values.includes(seenRoot) : UNNAMED_ROOT.test(values)))
    return [
      {
        message: `The plan of ${name} has absolute paths into the folder that it was made in.`,
        fix: "Plan again in this checkout, while no other run of the stack is going on.",
      },
    ];
  return lackingFiles(draft, workspace.cwd).map((file) => ({
    message: `Planning ${name} wrote ${file}, which has since changed or gone.`,
    fix: "Plan again. A file inside the stack's folder travels with the saved plan.",
  }));
}

function lackingFiles({ shown = {}, written }: Draft, cwd: string): string[] {
  // A plan with no digests doesn't carry its downloaded modules either.
  if (!written)
    return dataValues(shown).filter(
      (path) => path.startsWith(MODULES + sep) && !existsSync(resolve(cwd, path)),
    );
  const digestOf = (file: string): string | undefined =>
    modifiedAt(file) ? sha256(readFileSync(file)) : undefined;
  return Object.keys(written).filter((path) => digestOf(resolve(cwd, path)) !== written[path]);
}

function newValues({ shown }: Draft): unknown[] {
  const changes = shown?.resource_changes ?? [];
  return changes.filter(({ change }) => change.actions[0] !== "no-op").map(({ change }) => change.after);
}

/** Returns the strings in a plan's data sources and in their lists and maps. Any of them may be a path. */
function dataValues(shown: PlanJson): string[] {
  return priorResources(shown)
    .filter(({ address, type }) => `.${address}`.includes(`.data.${type}.`))
    .flatMap(({ values = {} }) => Object.values(values))
    .flatMap((value) => (isNested(value) ? Object.values(value) : [value]))
    .filter((value) => typeof value === "string");
}

function modifiedAt(path: string): number | undefined {
  try {
    const entry = statSync(path);
    return entry.isFile() ? entry.ctimeMs : undefined;
  } catch {
    return undefined; // Most values are no path.
  }
}

// A saved plan is applied in another workspace than it was made in, perhaps on another machine.
import { UserError } from "../core/errors";
import { allEnded } from "./graph";
import { filesLacking, filesWrittenFor } from "./leftovers";
import type { Draft, Session } from "./session";

/** A workspace's root in a plan that doesn't name its own. */
const OLD_ROOT = /\/mirrorform-[A-Za-z0-9]{6}\//;

/** The drafts, each with what `refuseLackingFiles` needs to know. */
export function withPlannedFiles(session: Session, drafts: readonly Draft[]): Promise<Draft[]> {
  return allEnded(
    drafts.map(async (draft) => {
      const stack = session.stacks.find(({ name }) => name === draft.name);
      if (!stack || !draft.shown || draft.certainty !== "exact") return draft;
      const { cwd, openedAt, seenRoot } = await session.workspace(stack);
      return { ...draft, written: filesWrittenFor(draft.shown, cwd, openedAt), seenRoot };
    }),
  );
}

/** Throws if applying a saved plan would look for a file that isn't there, perhaps after it has deleted something. */
export async function refuseLackingFiles(session: Session, drafts: readonly Draft[]): Promise<void> {
  const problems = await allEnded(
    session.stacks.map(async (stack) => {
      const {
        certainty,
        shown,
        written = {},
        seenRoot,
      } = drafts.find(({ name }) => name === stack.name) ?? {};
      const changes = shown?.resource_changes?.filter(({ change }) => change.actions[0] !== "no-op") ?? [];
      if (certainty !== "exact" || changes.length === 0) return [];
      const workspace = await session.workspace(stack);
      const values = JSON.stringify(changes.map(({ change }) => change.after));
      if (seenRoot !== workspace.seenRoot && (seenRoot ? values.includes(seenRoot) : OLD_ROOT.test(values)))
        return {
          message: `the plan of ${stack.name} has absolute paths into the folder that it was made in.`,
          fix: "Plan again in this checkout, while no other run of the stack is going on.",
        };
      return filesLacking(written, workspace.cwd).map((file) => ({
        message: `planning ${stack.name} wrote ${file}, which has since changed or gone.`,
        fix: "Plan again. A file below path.module travels with the saved plan.",
      }));
    }),
  );
  if (problems.flat().length > 0) throw new UserError(problems.flat());
}

import { realpathSync } from "node:fs";
import { withScratch } from "../../support/scratch";
import { interrupted } from "../../support/signals";
import { copyInPlace } from "./copy";
import { diagnostics, failureOf } from "./messages";
import { attemptPlan } from "./plan";
import { attempt, OWN_DATA_FOLDER, terraform } from "./run";
import type { Variables } from "./variables";

/** A plan in Terraform's JSON format, with the warnings that came with it. */
export interface TrialPlan {
  readonly plan: string;
  readonly warnings: string[];
}

export type Trial = TrialPlan | { readonly failure: string };

const PLAN_FILE = ".mirrorform-trial.tfplan";

/** Plans a copy of the folder, taking no lock and leaving nothing behind. `prepare` may edit the copy. */
export function trialPlan(
  folder: string,
  variables: Variables,
  signal?: AbortSignal,
  prepare?: (copy: string) => void,
): Promise<Trial> {
  return withScratch(async (scratch) => {
    const root = realpathSync(scratch);
    const cwd = copyInPlace(realpathSync(folder), root);
    prepare?.(cwd);
    const run = { cwd, signal, env: OWN_DATA_FOLDER };
    let outcome = await attempt(["init", "-no-color", "-lock=false"], run);
    if (outcome.succeeded) outcome = await attemptPlan(run, [`-out=${PLAN_FILE}`], variables);
    if (signal?.aborted) throw interrupted();
    if (!outcome.succeeded) return { failure: failureOf(outcome).replaceAll(root, "") };
    return {
      plan: (await terraform(["show", "-json", PLAN_FILE], run)).replaceAll(root, ""),
      warnings: diagnostics(outcome, "warning").map(({ summary }) => summary),
    };
  });
}

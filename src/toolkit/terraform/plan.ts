import { relative } from "node:path";
import { UserError } from "../../support/errors";
import { diagnostics, failureOf } from "./messages";
import type { ConfiguredModule } from "./references";
import { attempt, type Outcome, type RunOptions, terraform } from "./run";
import { type Variables, withVariableFlags } from "./variables";

export const PLAN_FILE = "mirrorform.tfplan";

/** A change in Terraform's JSON plan format. Sensitive values are in the clear. */
export interface ChangeJson {
  readonly actions: readonly string[];
  readonly before?: unknown;
  readonly after?: unknown;
  readonly after_unknown?: unknown;
  readonly before_sensitive?: unknown;
  readonly after_sensitive?: unknown;
  readonly replace_paths?: readonly (readonly (string | number)[])[];
  readonly importing?: { readonly id?: string };
}

interface OutputJson {
  readonly value?: unknown;
  readonly type?: unknown;
  readonly sensitive?: boolean;
}

export interface ResourceChangeJson {
  readonly address: string;
  readonly previous_address?: string;
  readonly deposed?: string;
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly action_reason?: string;
  readonly change: ChangeJson;
}

interface InstanceJson {
  readonly address: string;
  readonly type: string;
  readonly values?: Record<string, unknown>;
}

interface ModuleJson {
  readonly resources?: readonly InstanceJson[];
  readonly child_modules?: readonly ModuleJson[];
}

/** The parts of `terraform show -json` that we read. Never show or log one. */
export interface PlanJson {
  readonly variables?: Record<string, { readonly value: unknown }>;
  readonly resource_changes?: readonly ResourceChangeJson[];
  readonly resource_drift?: readonly ResourceChangeJson[];
  readonly action_invocations?: readonly { readonly address: string }[];
  readonly output_changes?: Record<string, ChangeJson>;
  readonly planned_values?: { readonly outputs?: Record<string, OutputJson> };
  /** After the refresh, with the data sources that were read while planning. */
  readonly prior_state?: { readonly values?: { readonly root_module?: ModuleJson } };
  readonly configuration?: { readonly root_module?: ConfiguredModule };
}

/** Returns the resources and data sources of a plan's prior state, from all modules. */
export function priorResources({ prior_state }: PlanJson): InstanceJson[] {
  const within = ({ resources = [], child_modules = [] }: ModuleJson = {}): InstanceJson[] => [
    ...resources,
    ...child_modules.flatMap(within),
  ];
  return within(prior_state?.values?.root_module);
}

/** Plans into `PLAN_FILE`. It takes no lock: Terraform refuses to apply the file once the state has moved on. */
export async function plan(run: RunOptions, variables: Variables, ...flags: string[]): Promise<PlanJson> {
  const outcome = await attemptPlan(run, [`-out=${PLAN_FILE}`, ...flags], variables);
  if (!outcome.succeeded) throw new UserError("terraform-failed", { message: failureOf(outcome) });
  return JSON.parse(await terraform(["show", "-json", PLAN_FILE], run)) as PlanJson;
}

/** Runs `plan -json` without a lock. A mistake in a variable file is thrown, with its place. */
export function attemptPlan(
  run: RunOptions,
  flags: readonly string[],
  variables: Variables,
): Promise<Outcome> {
  return withVariableFlags(variables, async (more, originalOf) => {
    const outcome = await attempt(["plan", "-json", "-lock=false", ...flags, ...more], run);
    const errors = diagnostics(outcome, "error");
    const mistakes = errors.flatMap(({ summary, detail, range }) => {
      const file = range && originalOf(range.filename);
      // In the message, which is what a report keeps of a stack that can't be planned.
      return file ? { message: `${relative(".", file)}:${range.start.line}: ${summary}.`, fix: detail } : [];
    });
    if (mistakes.length > 0) throw new UserError("invalid-variable", mistakes);
    // Terraform 1.15 reports a variable file that it can't parse, plans without it, and exits 0.
    return { ...outcome, succeeded: outcome.succeeded && errors.length === 0 };
  });
}

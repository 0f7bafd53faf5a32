import { UserError } from "../support/errors";
import type { EngineEvent, StackResult } from "../toolkit/plan/events";
import type { StagePlan } from "../toolkit/plan/model";
import type { RunResult } from "../toolkit/engine";
import { renderReport } from "../operations/reports";
import { series } from "../support/wording";
import type { VariableFlags } from "./options";
import { printFailure, printResult, wantsColor } from "./output";
import { withProgress } from "./progress";
import { openRelease, type TargetFlags } from "./target";
import { confirm, requireTerminal } from "./terminal";
import { printableLines } from "./text";

export interface ChangeFlags extends TargetFlags, VariableFlags {
  readonly plan?: string;
  readonly changed?: boolean;
  readonly yes?: boolean;
  readonly allowDataLoss?: boolean;
  readonly json?: boolean;
}

/** What `apply` and `destroy` share: show the plan, ask, follow the run and sum it up. */
export async function change(flags: ChangeFlags, operation: "apply" | "destroy"): Promise<void> {
  requireTerminal(flags);
  let planned: StagePlan | undefined;
  let shown = false;
  const show = async (plan: StagePlan): Promise<void> => {
    if (shown || (flags.json && flags.yes)) return;
    shown = true;
    const stream = flags.json ? process.stderr : process.stdout;
    stream.write(`${(await renderReport(plan, "text", { color: wantsColor(stream) })).trimEnd()}\n\n`);
  };

  let result: RunResult;
  try {
    result = await withProgress(flags, async ({ signal, onEvent }) => {
      const { release, project, options } = await openRelease(flags);
      return release[operation](project, {
        ...options,
        signal,
        plan: flags.plan,
        changed: flags.changed,
        allowDataLoss: flags.allowDataLoss,
        onEvent(event: EngineEvent) {
          if (event.type === "planned") planned ??= event.plan;
          onEvent(event);
        },
        async approve(plan) {
          await show(plan);
          return confirm(question(plan), { yes: flags.yes, signal });
        },
      });
    });
  } catch (error) {
    // A refusal comes before the question, and makes sense only beside its plan.
    if (planned) await show(planned);
    if (planned && flags.json) printFailure(error, { plan: await asJson(planned) });
    throw error;
  }

  const { plan, stacks, succeeded } = result;
  const document = flags.json && { stage: plan.stage, succeeded, stacks, plan: await asJson(plan) };
  printResult(flags, document, summary(result));
  if (!succeeded) throw failure(stacks);
}

async function asJson(plan: StagePlan): Promise<unknown> {
  return JSON.parse(await renderReport(plan, "json"));
}

/** What the plan covers. The engine's name for an app with no stages reads badly in a sentence. */
function nameOf({ stage, stacks, leftOut }: StagePlan): string {
  if (leftOut) return series(stacks.map(({ name }) => name));
  return stage === "all" ? "the app" : stage;
}

function question(plan: StagePlan): string {
  const { mode, dataAtRisk } = plan;
  const loss = dataAtRisk.length > 0 ? ", and lose the data above for good" : "";
  return `${mode === "destroy" ? "Destroy" : "Apply this to"} ${nameOf(plan)}${loss}?`;
}

function summary({ plan, stacks, succeeded }: RunResult): string {
  if (plan.leftOut && stacks.length === 0)
    return "Nothing has changed since the last apply, so no stack was planned.";
  const name = nameOf(plan);
  if (succeeded && stacks.every(({ result }) => result === "unchanged"))
    return plan.mode === "destroy"
      ? `Nothing to destroy in ${name}.`
      : `No changes: ${name} ${plan.leftOut && stacks.length > 1 ? "are" : "is"} up to date.`;
  const width = Math.max(...stacks.map(({ stack }) => stack.length));
  const done = plan.mode === "destroy" ? "destroyed" : "applied";
  return [
    `${succeeded ? "Finished" : "Didn't finish"} ${plan.mode}ing ${name}.`,
    ...stacks.map(({ stack, result }) => `  ${stack.padEnd(width)}  ${result === "applied" ? done : result}`),
  ].join("\n");
}

function failure(stacks: readonly StackResult[]): UserError {
  const problems = stacks
    .filter(({ result }) => result === "failed" || result === "skipped")
    .map(({ stack, result, reason }) => ({
      message: printableLines(
        `${stack} ${result === "failed" ? "failed" : "was skipped"}${reason ? `: ${reason}` : "."}`,
      ),
    }));
  const stopped = { message: "the run was interrupted.", fix: "Run it again to go on from here." };
  return new UserError(problems.length > 0 ? problems : stopped);
}

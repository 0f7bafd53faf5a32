// The commands that change a stage.
import type { Command } from "commander";
import { renderReport } from "../../operations/reports";
import { failureOf, type RunResult, type StagePlan } from "../../operations/results";
import { UserError } from "../../support/errors";
import { series } from "../../support/wording";
import { printableLines } from "../format";
import {
  appOption,
  changedOption,
  type CommonFlags,
  stageCommand,
  withVariables,
  yesOption,
} from "../options";
import { printFailure, printResult, wantsColor } from "../output";
import { withProgress } from "../progress";
import { confirm, requireTerminal } from "../terminal";

const ALLOW_DATA_LOSS = "go ahead even though it deletes or replaces what holds data";

export function addApply(program: Command): void {
  withVariables(stageCommand(program, "apply", "plan a stage, ask, and apply its stacks in dependency order"))
    .addOption(appOption())
    .addOption(changedOption())
    .option("--plan <dir>", "apply what plan --out saved, without asking")
    .addOption(yesOption())
    .option("--allow-data-loss", ALLOW_DATA_LOSS)
    .action((flags: ChangeFlags) =>
      change({ ...flags, yes: flags.plan !== undefined || flags.yes }, "apply"),
    );
}

export function addDestroy(program: Command): void {
  withVariables(
    stageCommand(program, "destroy", "remove a stage's stacks in reverse order, all but its state"),
  )
    .addOption(appOption())
    .addOption(yesOption())
    .option("--allow-data-loss", ALLOW_DATA_LOSS)
    .action((flags: ChangeFlags) => change(flags, "destroy"));
}

interface ChangeFlags extends CommonFlags {
  readonly plan?: string;
  readonly changed?: boolean;
  readonly allowDataLoss?: boolean;
}

/** What `apply` and `destroy` share: show the plan, ask, follow the run and sum it up. */
async function change(flags: ChangeFlags, operation: "apply" | "destroy"): Promise<void> {
  requireTerminal(flags);
  const operate = (await import("../../operations/apply"))[operation];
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
    result = await withProgress(flags, (options) =>
      operate({
        ...options,
        onEvent(event) {
          if (event.type === "planned") planned ??= event.plan;
          options.onEvent(event);
        },
        async approve(plan) {
          await show(plan);
          return confirm(question(plan), options);
        },
      }),
    );
  } catch (error) {
    // A refusal comes before the question, and makes sense only beside its plan.
    if (planned) await show(planned);
    if (planned && flags.json) printFailure(error, { plan: await asJson(planned) });
    throw error;
  }

  const { plan, stacks, succeeded } = result;
  const document = flags.json && { stage: plan.stage, succeeded, stacks, plan: await asJson(plan) };
  printResult(flags, document, summary(result));
  const failure = failureOf(result);
  if (!failure) return;
  const problems = failure.problems.map((each) => ({ ...each, message: printableLines(each.message) }));
  throw new UserError(failure.code, problems);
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

import type { EngineEvent } from "../toolkit/plan/events";
import { writeAtomic } from "../support/files";
import { hasChanges, refuses, type StagePlan } from "../toolkit/plan/model";
import * as operations from "../operations/operations";
import { reportFile, saveReports } from "../operations/reports";
import type { Order, Outcome } from "./jobs";
import type { Drift, PlanSummary, Progress } from "./schemas";

type Tell = (progress: Progress) => void;

/** Does a run's operation. A `planned` event is told only when its reports are on disk. */
export function perform(order: Order, options: operations.StageOptions, tell: Tell): Promise<Outcome> {
  const run = { plan, drift, apply: change, destroy: change }[order.operation];
  return run(order, options, tell);
}

async function plan(
  { out, destroy, changed }: Order,
  options: operations.StageOptions,
  tell: Tell,
): Promise<Outcome> {
  const planned = await operations.plan({ ...options, out, destroy, changed, onEvent: butPlanned(tell) });
  options.signal?.throwIfAborted();
  tell({ type: "planned", summary: summarize(planned) });
  return {};
}

async function drift({ out }: Order, options: operations.StageOptions, tell: Tell): Promise<Outcome> {
  const found: Drift = await operations.drift({ ...options, onEvent: butPlanned(tell) });
  writeAtomic(reportFile(out, "json"), JSON.stringify(found), 0o600);
  const problems = found.stacks
    .filter(({ result }) => result === "unchecked")
    .map(({ name, reason }) => ({ message: `couldn't check ${name}: ${reason}` }));
  const drifted = found.stacks.some(({ result }) => result === "drifted");
  return { drifted, problems: problems.length > 0 ? problems : undefined };
}

async function change(order: Order, options: operations.StageOptions, tell: Tell): Promise<Outcome> {
  let told = Promise.resolve();
  const onEvent = (event: EngineEvent): void => {
    told = told.then(async () => {
      if (event.type !== "planned") return tell(event);
      await saveReports(event.plan, order.out);
      tell({ type: "planned", summary: summarize(event.plan) });
    });
    // A failure is heard below, and must not end the process under Terraform.
    told.catch(() => undefined);
  };
  const operate = order.operation === "apply" ? operations.apply : operations.destroy;
  const { stacks, succeeded } = await operate({
    ...options,
    plan: order.plan,
    allowDataLoss: order.allowDataLoss,
    onEvent,
    // The request was the approval. Nothing changes before the report is kept.
    approve: () => told.then(() => true),
  }).finally(() => told);

  const problems = stacks
    .filter(({ result }) => result !== "applied" && result !== "unchanged")
    .map(({ stack, result, reason }) => ({ message: `${stack}: ${result}${reason ? `: ${reason}` : "."}` }));
  return { stacks, problems: succeeded ? undefined : problems };
}

function butPlanned(tell: Tell): (event: EngineEvent) => void {
  return (event) => event.type !== "planned" && tell(event);
}

function summarize({ mode, stacks, findings, dataAtRisk }: StagePlan): PlanSummary {
  return {
    mode,
    hasChanges: stacks.some(hasChanges),
    blocked: stacks.filter(({ certainty }) => certainty === "blocked").map(({ name }) => name),
    refusedBy: [...new Set(findings.filter(refuses).map(({ rule }) => rule))],
    dataAtRisk: dataAtRisk.map(({ stack, address }) => ({ stack, address })),
  };
}

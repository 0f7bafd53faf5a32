// What a mirror adds to the engine's operations: no deployed stage is left behind, or unpinned.
import type { EngineEvent, Io } from "../toolkit/plan/events";
import type * as engine from "../toolkit/engine";
import { type Target, withVariables } from "../toolkit/engine/target";
import { readVariables, type VariableOptions } from "../toolkit/terraform/variables";
import { findFormerStage, withFormerTarget } from "./deployed/former";
import { Ledger } from "./deployed/ledger";
import { fullName, stageOf } from "./deployed/stage";
import { pinForRelease } from "./pin";
import { type AppOptions, type Project, warn } from "./project";
import { onlyApps, withTarget } from "./target";
import { checkVariableFiles } from "./variables";

interface Steps {
  /** Refuses while another stage of the site is left running. */
  readonly refusesStrays?: boolean;
  /** Pins tunasync first, if it is unpinned. */
  readonly pins?: boolean;
  /** Also takes a stage that is deployed and no longer in the site file. */
  readonly takesFormer?: boolean;
}

export const DEPLOYING: Steps = { refusesStrays: true, pins: true };
export const DESTROYING: Steps = { takesFormer: true };

type Work<T> = (target: Target, ledger?: Ledger) => Promise<T>;

/** Runs `work` on the stage that the options name, with its variables, after the `steps`. */
export async function onStage<T>(
  project: Project,
  options: AppOptions & VariableOptions,
  steps: Steps,
  work: Work<T>,
): Promise<T> {
  const variables = readVariables(project.kind === "app" ? project.cwd : undefined, options);
  const { site } = project;
  const former = steps.takesFormer && site && options.stage && (await findFormerStage(site, options.stage));
  if (former) {
    const text = `${fullName(former)} is not in the site file. This is the stage in account ${former.account}, ${former.region}.`;
    options.onEvent?.({ type: "message", level: "info", text });
    const ledger = new Ledger(project, site, former, options);
    return withFormerTarget(former, (target) => work(onlyApps(target, options.apps), ledger));
  }

  const run = async (whole: Target): Promise<T> => {
    const target = onlyApps(withVariables(whole, variables), options.apps);
    warn(options, checkVariableFiles(target, variables));
    const stage = stageOf(target.state);
    if (!site || !stage) return work(target);
    const ledger = new Ledger(project, site, stage, options);
    await ledger.check(steps.refusesStrays);
    const pinned = steps.pins && !target.leftOut && (await pinForRelease(site, options));
    // The pin is part of the stacks.
    return pinned
      ? onStage({ ...project, site: pinned }, options, { pins: false }, work)
      : work(target, ledger);
  };
  return withTarget(project, options.stage, run, options.signal);
}

/** Runs an operation of the engine, and notes in the ledger what it deployed or destroyed. */
export function noting<Options extends Io>(
  operation: (target: Target, options: Options) => Promise<engine.RunResult>,
  options: Options,
): Work<engine.RunResult> {
  return async (target, ledger) => {
    let isApplying = false;
    let noted: Promise<void> | undefined;
    const onEvent = (event: EngineEvent): void => {
      if (event.type === "planned") isApplying = event.plan.mode === "apply";
      // As soon as the first stack has a state, since the run may not reach its end.
      if (event.type === "stack-ended" && isApplying) noted ??= ledger?.note("deployed");
      options.onEvent?.(event);
    };
    const result = await operation(target, { ...options, onEvent }).finally(() => noted);
    const { mode, leftOut } = result.plan;
    if (mode === "destroy" && result.succeeded && !leftOut) await ledger?.note("destroyed");
    return result;
  };
}

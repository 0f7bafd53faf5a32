import type { Command } from "commander";
import { formatProblem, type Problem } from "../../support/errors";
import type { StackStatus, StageStatus } from "../../toolkit/engine/inspect";
import type { MirrorsStatus } from "../../operations/mirror/status";
import { printable } from "../../support/wording";
import { acceptCommand, describeLoss } from "../../mirror/status/loss";
import { inspectCommand, type InspectFlags } from "../inspect";
import { printResult } from "../output";
import { withProgress } from "../progress";
import { openProject } from "../target";
import { nothingDeployed, paragraphs, showLock, showTime, table } from "../text";

/** Only a site has mirrors. */
type Status = StageStatus & Partial<MirrorsStatus> & { readonly doubts?: readonly Problem[] };

export function register(program: Command): void {
  inspectCommand(
    program,
    "status",
    "show which stacks are deployed, who changed them last, their locks, and how fresh each mirror is",
  ).action(async (flags: InspectFlags) => {
    const found = await look(flags);
    printResult(flags, found, render(found));
  });
}

async function look(flags: InspectFlags): Promise<Status> {
  const { status } = await import("../../toolkit/engine/inspect");
  const { doubtsAbout } = await import("../../toolkit/engine/states/doubts");
  const { withTarget } = await import("../../operations/target");
  const project = await openProject(flags);
  return withProgress(flags, ({ onEvent, signal }) =>
    withTarget(
      project,
      flags.stage,
      async (target) => {
        const found = await status(target, { onEvent, signal });
        const doubts = await doubtsAbout(target, found, { onEvent, signal });
        const stacks = { ...found, ...(doubts.length > 0 && { doubts }) };
        if (!project.site) return stacks;
        const { accessOf, stageOfSite } = await import("../../operations/mirror/stage");
        const { mirrorsStatus } = await import("../../operations/mirror/status");
        const stage = stageOfSite(project, flags.stage);
        return { ...stacks, ...(await mirrorsStatus(stage, accessOf(stage, target))) };
      },
      signal,
    ),
  );
}

function render({ stage, stacks, mirrors = [], statusUnavailable, doubts = [] }: Status): string {
  return paragraphs(
    table([["STACK", "STATE", "RESOURCES", "LAST CHANGE", "BY", "LOCK"], ...stacks.map(row)]),
    ...(stacks.some(({ deployed }) => deployed)
      ? [
          mirrors.length > 0 &&
            table([["MIRROR", "STATE", "LAST SUCCESS", "NEXT RUN", "SIZE"], ...mirrors.map(mirrorRow)]),
          ...mirrors.map(
            ({ name, loss }) =>
              loss !== undefined && `${name} ${describeLoss(loss, acceptCommand(name, stage))}`,
          ),
          statusUnavailable !== undefined &&
            `The mirrors' status is unavailable: ${printable(statusUnavailable)}`,
        ]
      : [doubts.length === 0 && nothingDeployed(stage)]),
    ...doubts.map((doubt) => printable(formatProblem(doubt, "warning"))),
  );
}

function mirrorRow({ name, state, running, age, nextRun, size }: MirrorsStatus["mirrors"][number]): string[] {
  return [
    name,
    running && state !== "syncing" ? `${state} (syncing)` : state,
    age === undefined ? "-" : `${showAge(age)} ago`,
    nextRun === undefined ? "-" : showTime(new Date(nextRun * 1000).toISOString()),
    size ?? "-",
  ];
}

function showAge(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return `${Math.floor(hours / 24)}d`;
  return hours > 0 ? `${hours}h${minutes % 60}m` : `${minutes}m`;
}

function row({ name, deployed, lost, resources, lastChange, locks: [lock] }: StackStatus): string[] {
  const run = lastChange?.run;
  const result = run?.stacks.find((stack) => stack.name === name)?.result;
  const by = run ? `${run.who.user}${result === "applied" ? "" : ` (${result})`}` : "not recorded";
  return [
    name,
    deployed ? "deployed" : lost ? "state lost" : "not deployed",
    String(resources),
    ...(lastChange ? [showTime(lastChange.at), by] : ["-", "-"]),
    lock ? showLock(lock) : "-",
  ];
}

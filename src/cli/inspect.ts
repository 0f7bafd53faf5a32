import type { Command } from "commander";
import type { Io } from "../toolkit/plan/events";
import type * as Inspect from "../toolkit/engine/inspect";
import type { Target } from "../toolkit/engine/target";
import { jsonOption, siteOption, stageOption } from "./options";
import { withProgress } from "./progress";
import { openTarget, type TargetFlags } from "./target";

export interface InspectFlags extends TargetFlags {
  readonly json?: boolean;
}

/** A command that looks at a deployed stage. */
export function inspectCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .addOption(siteOption())
    .addOption(stageOption())
    .addOption(jsonOption());
}

export function inspect<T>(
  flags: InspectFlags,
  work: (engine: typeof Inspect, target: Target, io: Io) => Promise<T>,
): Promise<T> {
  return withProgress(flags, ({ onEvent, signal }) =>
    openTarget(
      flags,
      async (target) => work(await import("../toolkit/engine/inspect"), target, { onEvent, signal }),
      signal,
    ),
  );
}

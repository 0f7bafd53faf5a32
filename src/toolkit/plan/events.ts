import { causeOf } from "../../support/errors";
import type { Action, Certainty, StagePlan } from "./model";

export type Phase = "init" | "plan" | "apply" | "wait";

/** Everything that the engine tells. Each is plain JSON, and holds no sensitive value. */
export type EngineEvent =
  | {
      readonly type: "message";
      readonly level: "info" | "warning";
      readonly text: string;
      readonly stack?: string;
    }
  | { readonly type: "stack-phase"; readonly stack: string; readonly phase: Phase }
  | {
      readonly type: "stack-planned";
      readonly stack: string;
      readonly certainty: Certainty;
      readonly changes: number;
    }
  | { readonly type: "planned"; readonly plan: StagePlan }
  | {
      readonly type: "resource-started";
      readonly stack: string;
      readonly address: string;
      readonly action: Action;
    }
  | {
      readonly type: "resource-ended";
      readonly stack: string;
      readonly address: string;
      readonly action: Action;
      readonly succeeded: boolean;
      readonly seconds: number;
    }
  | ({ readonly type: "stack-ended" } & StackResult);

export interface StackResult {
  readonly stack: string;
  readonly result: "applied" | "unchanged" | "failed" | "skipped" | "interrupted";
  readonly reason?: string;
}

/** How long-running work talks to whoever started it. */
export interface Io {
  readonly onEvent?: (event: EngineEvent) => void;
  /** Interrupts Terraform once. The operation still ends only when Terraform has saved its state. */
  readonly signal?: AbortSignal;
}

/** Runs bookkeeping that matters less than the run's outcome. A failure becomes a warning that starts with `prefix`. */
export async function orWarn(io: Io, prefix: string, work: () => unknown, stack?: string): Promise<void> {
  try {
    await work();
  } catch (error) {
    io.onEvent?.({ type: "message", level: "warning", stack, text: `${prefix}: ${causeOf(error)}` });
  }
}

import { isObject } from "../../support/objects";

/** A value that Terraform learns only while applying. */
export interface Unknown {
  readonly $unknown: true;
}

/** A placeholder for a sensitive value. `changed` is set on the after side of one that changes. */
export interface Sensitive {
  readonly $sensitive: true;
  readonly changed?: true;
}

/** JSON that is safe to show: no sensitive value is ever inside. */
export type Value = null | boolean | number | string | Unknown | Sensitive | readonly Value[] | Values;
export interface Values {
  readonly [attribute: string]: Value;
}

export type Action = "none" | "create" | "update" | "replace" | "delete" | "forget" | "read";

/** One resource instance of a plan, changed or not. */
export interface Change {
  readonly address: string;
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly action: Action;
  readonly before: Values | null;
  readonly after: Values | null;
  /** The attribute paths that force a replacement, such as `encrypted` or `rule[0].name`. */
  readonly forcedBy: readonly string[];
  /** Terraform's `action_reason`, such as `delete_because_no_resource_config`. */
  readonly reason?: string;
  readonly createBeforeDestroy?: true;
  readonly movedFrom?: string;
  readonly importId?: string;
  /** Addresses in the same stack that it refers to, without instance keys. */
  readonly references: readonly string[];
}

/** A resource as rules and prices see it, from the synthesized JSON or from a plan. A rule gets it frozen. */
export interface Resource {
  readonly stack: string;
  readonly address: string;
  /** Such as `aws_s3_bucket` or `data.aws_ami`. Before a plan also `module`, `provider`, `output` and `local`. */
  readonly type: string;
  /** By Terraform's names. Whatever is not known yet is an `Unknown`. */
  readonly values: Values;
  /** Addresses in the same stack that it refers to. */
  readonly references: readonly string[];
}

export interface OutputChange {
  readonly name: string;
  readonly action: Action;
  readonly before: Value;
  readonly after: Value;
}

/**
 * - `exact`: applying it does just this.
 * - `preview`: it rests on values that an upstream stack has yet to apply, and is planned again before it is applied.
 * - `blocked`: it couldn't be planned, so nothing is known of it.
 */
export type Certainty = "exact" | "preview" | "blocked";

export interface StackPlan {
  readonly name: string;
  readonly dependencies: readonly string[];
  readonly certainty: Certainty;
  /** Why it is a preview, or blocked. */
  readonly reason?: string;
  readonly resources: readonly Change[];
  readonly outputs: readonly OutputChange[];
}

/** A resource whose data a plan would delete, or no longer keep. */
export interface DataAtRisk {
  readonly stack: string;
  readonly address: string;
  /** `update` leaves what holds the data in place, and changes what it keeps. */
  readonly action: "delete" | "replace" | "update";
  readonly forcedBy: readonly string[];
  /** What an `update` does, such as "cuts retention_in_days from 90 to 1". */
  readonly effect?: string;
}

export interface Finding {
  readonly rule: string;
  /** An error refuses the plan, unless it is waived. */
  readonly level: "error" | "warning";
  readonly stack: string;
  readonly address: string;
  readonly message: string;
  readonly fix?: string;
  /** The shell commands that `fix` speaks of, in order. */
  readonly steps?: readonly string[];
  /** `expires` is a date, `YYYY-MM-DD`. An expired waiver stays visible and waives nothing. */
  readonly waiver?: { readonly reason: string; readonly expires: string; readonly expired: boolean };
}

/** The `rule` of the engine's own finding that a stack would delete what a later one uses. It can't be waived. */
export const IN_USE = "in-use";

/** A stack of the stage that wasn't planned, and that applying the plan leaves as it is. */
export interface LeftOut {
  readonly name: string;
  readonly reason: string;
}

/** What applying or destroying a stage would do: plain data, safe to show and to store. */
export interface StagePlan {
  readonly stage: string;
  readonly mode: "apply" | "destroy";
  /** ISO 8601. */
  readonly createdAt: string;
  /** In dependency order. */
  readonly stacks: readonly StackPlan[];
  /** Absent when the whole stage was planned. */
  readonly leftOut?: readonly LeftOut[];
  readonly dataAtRisk: readonly DataAtRisk[];
  readonly findings: readonly Finding[];
}

const isMarked = (value: unknown, mark: string): boolean => isObject(value) && value[mark] === true;

export const isUnknown = (value: Value | undefined): value is Unknown => isMarked(value, "$unknown");
export const isSensitive = (value: Value | undefined): value is Sensitive => isMarked(value, "$sensitive");

/** Whether the state changes. A move or an import changes it with the action `none`; reading a data source doesn't. */
export function isChange({ action, movedFrom, importId }: Change): boolean {
  return (action !== "none" && action !== "read") || movedFrom !== undefined || importId !== undefined;
}

/** Whether the object that exists now is deleted, for good or to be replaced. */
export function isLost({ mode, action }: Change): boolean {
  return mode === "managed" && (action === "delete" || action === "replace");
}

/** Whether every stack of the stage was planned. */
export function isComplete({ leftOut, stacks }: StagePlan): boolean {
  return !leftOut && stacks.every(({ certainty }) => certainty !== "blocked");
}

export function hasChanges({ resources, outputs }: StackPlan): boolean {
  return resources.some(isChange) || outputs.some(({ action }) => action !== "none");
}

/** Whether a finding refuses the plan: an error with no waiver in force. */
export function refuses({ level, waiver }: Finding): boolean {
  return level === "error" && (waiver === undefined || waiver.expired);
}

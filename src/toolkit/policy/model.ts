import type { Value, Values } from "../plan/model";
import type { Stage } from "../../mirror/site/model";

/** What a rule sees, from the synthesized JSON or from a plan. It is frozen. */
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

export interface RuleContext {
  readonly phase: "synth" | "plan";
  /** Absent for an app with no site file. */
  readonly stage?: Stage;
  /** Everything in the same stack. */
  readonly resources: readonly Resource[];
  /** The resource's values at a dotted path, through lists and blocks alike, without the unset ones. */
  readonly get: (path: string) => Value[];
  readonly report: (message: string, fix?: string) => void;
}

export interface Rule {
  readonly name: string;
  /** `error` unless given. The site file has the last word. */
  readonly level?: "error" | "warning";
  readonly check: (resource: Resource, context: RuleContext) => void;
}

/** A block of the synthesized JSON. Changing `values` changes the stack; `${...}` in them is Terraform's. */
export interface Draft {
  readonly stack: string;
  readonly address: string;
  readonly type: string;
  readonly values: Record<string, unknown>;
}

export type Mutator = (resource: Draft, stage: Stage) => void;

export type { Setter } from "../../mirror/site/policy";

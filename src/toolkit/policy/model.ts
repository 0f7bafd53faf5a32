import type { Position } from "../../support/errors";
import type { Resource, Value } from "../plan/model";

/** Selects resources by stack and address, in which `*` matches any text. */
export interface Selector {
  readonly stack: string;
  readonly resource: string;
}

export interface Setter extends Selector {
  readonly path: string;
  readonly value: string | string[];
  /** The value to use where the attribute is a list. */
  readonly items: readonly string[];
  readonly at: Position;
}

export interface Waiver extends Selector {
  readonly rule: string;
  readonly reason: string;
  /** `YYYY-MM-DD`. */
  readonly expires: string;
  readonly at: Position;
}

export interface PolicyFile {
  /** Absolute. */
  readonly path: string;
  readonly at: Position;
}

/** The settings of a policy, as plain data. `at` is where an entry was written, for messages about it. */
export interface Policy {
  readonly tags: Readonly<Record<string, string>>;
  readonly requiredTags: readonly string[];
  /** An ARN, or the name of a policy in the stage's account. */
  readonly permissionsBoundary?: string;
  readonly regions?: readonly string[];
  readonly instanceTypes?: readonly string[];
  readonly set: readonly Setter[];
  readonly waivers: readonly Waiver[];
  readonly rules: readonly {
    readonly rule: string;
    readonly level: "error" | "warning" | "off";
    readonly at: Position;
  }[];
  readonly plugins: readonly PolicyFile[];
  readonly rego?: PolicyFile;
}

/** What enforcing a policy needs to know of a stage. Plugins get the whole object, with any fields that an app adds. */
export interface PolicyStage {
  /** The name of what it is a stage of. */
  readonly site: string;
  readonly name: string;
  readonly account: string;
  readonly region: string;
  readonly policy: Policy;
}

export interface RuleContextOf<Stage> {
  readonly phase: "synth" | "plan";
  /** Absent for an app with no policy. */
  readonly stage?: Stage;
  /** Everything in the same stack. */
  readonly resources: readonly Resource[];
  /** The resource's values at a dotted path, through lists and blocks alike, without the unset ones. */
  readonly get: (path: string) => Value[];
  readonly report: (message: string, fix?: string) => void;
}

export interface RuleOf<Stage> {
  readonly name: string;
  /** `error` unless given. The policy's `rules` override it. */
  readonly level?: "error" | "warning";
  readonly check: (resource: Resource, context: RuleContextOf<Stage>) => void;
}

/** A block of the synthesized JSON. Changing `values` changes the stack; `${...}` in them is Terraform's. */
export interface Draft {
  readonly stack: string;
  readonly address: string;
  readonly type: string;
  readonly values: Record<string, unknown>;
}

export type MutatorOf<Stage> = (resource: Draft, stage: Stage) => void;

export type RuleContext = RuleContextOf<PolicyStage>;
export type Rule = RuleOf<PolicyStage>;
export type Mutator = MutatorOf<PolicyStage>;

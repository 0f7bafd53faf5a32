import { asRefusal, UserError } from "../../support/errors";
import type { EngineEvent, Io } from "../plan/events";
import type { Certainty, StagePlan } from "../plan/model";
import type { PlanJson } from "../terraform/plan";
import { awaitsBucket, type Backend } from "./states/backend";
import { hashConfiguration } from "./stacks/configuration";
import { inDependencyOrder } from "./stacks/graph";
import { type Target, wholeStage } from "./target";
import { link, type LinkedStack } from "./stacks/upstream";

/** What a plan takes from the deployed states of stacks that were left out. */
export interface DeployedInputs {
  /** Differs when a value that the stack reads does. */
  readonly version: string;
  /** No plan of theirs says what is sensitive. */
  readonly secrets: readonly string[];
  /** Why those states can't serve, as sentences. */
  readonly lacks: readonly string[];
}

/** One stack's plan as the engine keeps it, and as a saved plan stores it. */
export interface Draft {
  readonly name: string;
  readonly certainty: Certainty;
  readonly reason?: string;
  /** It holds secrets. */
  readonly shown?: PlanJson;
  /** The version of the state that it was made from. */
  readonly state?: string;
  readonly borrowed?: DeployedInputs;
  /** Of the configuration and the variables that it was made from. */
  readonly fingerprint?: string;
  /** Of a saved plan: the digests of the files that planning wrote, and its workspace's `seenRoot`. */
  readonly written?: Readonly<Record<string, string>>;
  readonly seenRoot?: string;
}

/** Which stacks one operation works on, and in what order. It runs no Terraform. */
export class Scope {
  /** Each stack's configuration, as it was at the start. */
  readonly hashes: ReadonlyMap<string, string>;
  private readonly all: readonly LinkedStack[];
  /** Why each stack that is left out is. */
  private readonly reasons: Map<string, string>;

  constructor(
    readonly target: Target,
    readonly mode: StagePlan["mode"],
    readonly backend: Backend | undefined,
    readonly io: Io,
  ) {
    this.all = inDependencyOrder(link(wholeStage(target)));
    this.reasons = new Map(target.leftOut?.map(({ stack, reason }) => [stack.name, reason]));
    this.hashes = new Map(this.stacks.map((stack) => [stack.name, hashConfiguration(stack)]));
  }

  /** In dependency order. */
  get stacks(): LinkedStack[] {
    const kept = this.mode === "destroy" ? [this.target.state?.name, ...(this.target.shared ?? [])] : [];
    return this.all.filter(({ name }) => !kept.includes(name) && !this.reasons.has(name));
  }

  get leftOut(): (LinkedStack & { readonly reason: string })[] {
    return this.all.flatMap((stack) => {
      const reason = this.reasons.get(stack.name);
      return reason === undefined ? [] : { ...stack, reason };
    });
  }

  /** The stacks, and those left out whose states they read. */
  get stacksAndUpstream(): LinkedStack[] {
    const { stacks, leftOut } = this;
    const needed = stacks.flatMap(({ dependencies }) => dependencies);
    return [...stacks, ...leftOut.filter(({ name }) => needed.includes(name))];
  }

  leaveOut(name: string, reason: string): void {
    this.reasons.set(name, reason);
  }

  emit(event: EngineEvent): void {
    this.io.onEvent?.(event);
  }

  stopIfInterrupted(): void {
    if (this.io.signal?.aborted)
      throw new UserError("interrupted", { message: "Interrupted, so nothing was changed." });
  }

  /** Returns the backend that applying this stack creates, if it does. */
  bootstraps({ name }: LinkedStack): Backend | undefined {
    return name === this.target.state?.name && !this.backend?.isReady ? this.backend : undefined;
  }

  /** Whether the stack is planned against an empty state, since its backend has yet to be created. */
  isDetached(stack: LinkedStack): boolean {
    return this.bootstraps(stack) !== undefined || awaitsBucket(stack, this.backend);
  }
}

/** Returns a failure as text for a stack's `reason`. Anything but a `UserError` is a fault of ours, and is thrown on. */
export function reasonOf(error: unknown): string {
  return asRefusal(error)
    .problems.map(({ message, fix }) => [message, fix].filter(Boolean).join(" "))
    .join("\n");
}

import pLimit from "p-limit";
import { UserError } from "../../support/errors";
import type { EngineEvent, Io } from "../plan/events";
import type { Certainty, StagePlan } from "../plan/model";
import type { PlanJson } from "../terraform/plan";
import { requireTerraform } from "../terraform/version";
import { awaitsBucket, type Backend, inspectBackend } from "./backend";
import { hashConfiguration } from "./configuration";
import { inDependencyOrder } from "./graph";
import { packLeftovers } from "./leftovers";
import { NO_STATE, pullState, type State } from "./state";
import { bootstrapStateOf } from "./states/rescued";
import { recoverKilledRuns } from "./supervisor/recovery";
import type { Target } from "./target";
import { link, type LinkedStack } from "./upstream";
import { type Files, openWorkspace, type Workspace, type WorkspaceOptions } from "./workspace";

/** Each Terraform with the AWS provider takes about a gigabyte. */
const MOST_AT_ONCE = 8;

/** What a plan takes from the deployed states of stacks that were left out. */
export interface DeployedInputs {
  /** Differs when a value that the stack reads does. */
  readonly version: string;
  /** No plan of theirs says what is sensitive. */
  readonly secrets: readonly string[];
  /** Why those states can't serve, as sentences. */
  readonly lacks: readonly string[];
}

/** One stack's plan as the engine keeps it. `shown` holds secrets. */
export interface Draft {
  readonly name: string;
  readonly certainty: Certainty;
  readonly reason?: string;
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

/** The stacks of one operation, with their workspaces. */
export class Session {
  /** Each stack's configuration, as it was at the start. */
  readonly hashes: ReadonlyMap<string, string>;
  readonly limit = pLimit(MOST_AT_ONCE);
  /** What the planning of a saved plan left in each workspace. */
  restored: ReadonlyMap<string, Files> = new Map();
  /** The workspaces of earlier runs that hold a rescued state, because no other disk took it. */
  stranded: readonly string[] = [];
  private readonly all: readonly LinkedStack[];
  /** Why each stack that is left out is. */
  private readonly reasons: Map<string, string>;
  private readonly workspaces = new Map<string, Promise<Workspace>>();

  private constructor(
    readonly target: Target,
    readonly mode: StagePlan["mode"],
    readonly backend: Backend | undefined,
    readonly io: Io,
  ) {
    const { stacks, leftOut = [] } = target;
    this.all = inDependencyOrder(link([...stacks, ...leftOut.map(({ stack }) => stack)]));
    this.reasons = new Map(leftOut.map(({ stack, reason }) => [stack.name, reason]));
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

  leaveOut(name: string, reason: string): void {
    this.reasons.set(name, reason);
  }

  static async with<T>(
    target: Target,
    mode: StagePlan["mode"],
    io: Io,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    // First, since a killed run may still be making the backend.
    const stranded = await recoverKilledRuns(
      [...target.stacks, ...(target.leftOut ?? []).map(({ stack }) => stack)],
      io,
    );
    // Side by side, so that asking for the version takes no time of its own.
    const [, backend] = await Promise.all([requireTerraform(), target.state && inspectBackend(target.state)]);
    const session = new Session(target, mode, backend, io);
    session.stranded = stranded;
    try {
      return await work(session);
    } finally {
      for (const opened of await Promise.allSettled(session.workspaces.values()))
        if (opened.status === "fulfilled") opened.value.close();
    }
  }

  emit(event: EngineEvent): void {
    this.io.onEvent?.(event);
  }

  stopIfInterrupted(): void {
    if (this.io.signal?.aborted) throw new UserError({ message: "interrupted, so nothing was changed." });
  }

  /** The backend that applying this stack creates, if it does. */
  bootstraps({ name }: LinkedStack): Backend | undefined {
    return name === this.target.state?.name && !this.backend?.isReady ? this.backend : undefined;
  }

  isDetached(stack: LinkedStack): boolean {
    return this.bootstraps(stack) !== undefined || awaitsBucket(stack, this.backend);
  }

  workspace(stack: LinkedStack): Promise<Workspace> {
    const state = this.bootstraps(stack) && bootstrapStateOf(stack);
    const options = { detached: this.isDetached(stack), files: this.restored.get(stack.name), state };
    return this.workspaces.get(stack.name) ?? this.open(stack, options);
  }

  /** Replaces a preview's workspace with one on the real backend, with the same providers. */
  async reopen(stack: LinkedStack): Promise<Workspace> {
    if (hashConfiguration(stack) !== this.hashes.get(stack.name))
      throw new UserError({ message: "its configuration changed after it was planned.", fix: "Plan again." });
    const files = await this.leftovers(stack, "preview");
    (await this.workspace(stack)).close();
    return this.open(stack, { files });
  }

  /** What a later run needs of a workspace. */
  async leftovers(stack: LinkedStack, certainty: Certainty): Promise<Files> {
    return packLeftovers(await this.workspace(stack), certainty);
  }

  /** The state as it is now. */
  async state(stack: LinkedStack): Promise<State> {
    const { hasBucket, hasTable } = this.bootstraps(stack) ?? {};
    if (hasBucket || hasTable)
      return { ...NO_STATE, version: `none, bucket ${hasBucket}, table ${hasTable}` };
    if (this.isDetached(stack)) return NO_STATE;
    const { run } = await this.workspace(stack);
    return this.limit(() => pullState(stack.name, run));
  }

  private open(stack: LinkedStack, options: WorkspaceOptions): Promise<Workspace> {
    const { signal, onEvent } = this.io;
    const opening = this.limit(() => openWorkspace(stack, { signal, onEvent, ...options }));
    this.workspaces.set(stack.name, opening);
    return opening;
  }
}

/** A failure as text for a stack's `reason`. Anything but a `UserError` is a fault of ours, and is thrown on. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof UserError)) throw error;
  return error.problems.map(({ message, fix }) => [message, fix].filter(Boolean).join(" ")).join("\n");
}

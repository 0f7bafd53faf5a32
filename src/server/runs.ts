import { randomUUID } from "node:crypto";
import { describeDataLoss, IN_USE } from "../operations/results";
import type { Checkout } from "./checkout";
import type { Order, Outcome } from "./jobs";
import { LIMITS } from "./limits";
import { errorBody, forClient, Refusal } from "./refusal";
import type { ApplyRequest, Progress, Run } from "./schemas";
import type { Store } from "./store";

export type RunRequest = Omit<Order, "out" | "plan"> & Pick<Run, "startedBy" | "planId">;

/** A run that is queued or running. */
interface Live {
  readonly order: Order;
  /** Aborted with the status to end in. */
  readonly controller: AbortController;
  done?: Promise<void>;
}

const now = (): string => new Date().toISOString();
const changes = ({ operation }: Pick<Run, "operation">): boolean =>
  operation === "apply" || operation === "destroy";

/** The queue and the life of runs. No method waits between its checks and its effects, so requests can't race. */
export class Runs {
  /** Oldest first. */
  private readonly runs = new Map<string, Run>();
  private readonly live = new Map<string, Live>();
  private stopping = false;

  constructor(
    private readonly store: Store,
    private readonly checkout: Checkout,
  ) {
    for (const run of store.load()) this.runs.set(run.id, run);
    for (const { id } of this.list().filter(({ endedAt }) => endedAt === undefined)) {
      store.trimLog(id);
      const problem = {
        message: "The server ended before this run did.",
        fix: "Plan again to see what is left.",
      };
      this.end(id, "interrupted", { error: { code: "interrupted", problems: [problem] } });
    }
    // A crash may have come between spending a plan and deleting it.
    for (const { id, applicableUntil } of this.list()) if (applicableUntil === undefined) store.dropPlan(id);
    this.prune();
  }

  /** Newest first. */
  list(): Run[] {
    return [...this.runs.values()].reverse();
  }

  get(id: string): Run {
    const run = this.runs.get(id);
    if (!run) throw new Refusal(404, "not-found", { message: `There is no run ${id}.` });
    return run;
  }

  isLive(id: string): boolean {
    return this.live.has(id);
  }

  start({ destroy, changed, allowDataLoss, ...request }: RunRequest): Run {
    const { operation, stage, apps, planId } = request;
    if (this.stopping) throw new Refusal(503, "busy", { message: "The server is stopping." });
    const rival = this.list().find((run) => this.isLive(run.id) && run.stage === stage && changes(run));
    if (rival && changes(request))
      throw new Refusal(409, "locked", {
        message: `Run ${rival.id} is changing ${stage}.`,
        fix: "Wait for it, or cancel it.",
      });
    if ([...this.live.values()].filter(({ done }) => !done).length >= LIMITS.queuedRuns)
      throw new Refusal(429, "busy", { message: `${LIMITS.queuedRuns} runs are queued already.` });

    const id = randomUUID();
    if (planId !== undefined) this.update(planId, { appliedBy: id, applicableUntil: undefined });
    this.record({ id, ...request, status: "queued", createdAt: now() });
    const folders = { out: this.store.out(id), plan: planId && this.store.out(planId) };
    const order = { operation, stage, apps, destroy, changed, allowDataLoss, ...folders };
    this.live.set(id, { order, controller: new AbortController() });
    this.advance();
    return this.get(id);
  }

  /** A refusal here leaves the plan as it is. Once its run is queued, the plan is spent. */
  apply(planId: string, { allowDataLoss, confirm }: ApplyRequest, startedBy: string): Run {
    this.prune();
    const { operation, stage, apps, summary, applicableUntil, appliedBy } = this.get(planId);
    if (operation !== "plan")
      throw new Refusal(404, "not-found", { message: `Run ${planId} is not a plan.` });
    if (appliedBy !== undefined)
      throw new Refusal(409, "stale-plan", {
        message: `Run ${appliedBy} has taken this plan.`,
        fix: "Plan again.",
      });
    if (this.isLive(planId)) throw new Refusal(409, "busy", { message: "This plan is still being made." });
    if (!summary || applicableUntil === undefined)
      throw new Refusal(409, "stale-plan", {
        message: "This plan failed or has expired.",
        fix: "Plan again.",
      });
    if (summary.refusedBy.length > 0)
      throw new Refusal(409, summary.refusedBy.includes(IN_USE) ? "in-use" : "policy-violation", {
        message: `This plan is refused for its findings: ${summary.refusedBy.join(", ")}.`,
      });
    if (summary.mode === "destroy" || confirm !== undefined) requireConfirmed(stage, confirm);
    if (summary.dataAtRisk.length > 0 && !allowDataLoss) {
      throw new Refusal(409, "data-at-risk", {
        message: describeDataLoss(summary),
        fix: 'If that data may be lost, send "allowDataLoss": true.',
      });
    }
    return this.start({ operation: "apply", stage, apps, planId, allowDataLoss, startedBy });
  }

  cancel(id: string): Run {
    const { status } = this.get(id);
    if (!this.isLive(id))
      throw new Refusal(409, "invalid-argument", { message: `This run has ended: it is ${status}.` });
    this.halt(id, "cancelled");
    return this.get(id);
  }

  /** Interrupts each run once, and waits for Terraform to save its state. */
  async stop(): Promise<void> {
    this.stopping = true;
    for (const id of [...this.live.keys()]) this.halt(id, "interrupted");
    await Promise.all([...this.live.values()].map(async ({ done }) => done));
  }

  /** Deletes the plans and runs that are past their limits. */
  prune(): void {
    const saved = this.list().filter(({ applicableUntil }) => applicableUntil !== undefined);
    for (const [index, { id, applicableUntil = "" }] of saved.entries()) {
      if (index < LIMITS.savedPlans && applicableUntil > now()) continue;
      this.update(id, { applicableUntil: undefined });
      this.store.dropPlan(id);
    }
    for (const { id, appliedBy = id } of this.list().slice(LIMITS.keptRuns)) {
      if (this.isLive(id) || this.isLive(appliedBy)) continue;
      this.runs.delete(id);
      this.store.remove(id);
    }
  }

  private halt(id: string, status: "cancelled" | "interrupted"): void {
    const live = this.live.get(id);
    if (live?.done) live.controller.abort(status);
    else this.end(id, status);
  }

  /** Starts what may start: in order, and one run of a stage at a time. */
  private advance(): void {
    for (const [id, live] of this.live) {
      const busy = [...this.live.values()].flatMap(({ done, order }) => (done ? [order.stage] : []));
      if (this.stopping || busy.length >= this.checkout.capacity) return;
      if (!busy.includes(live.order.stage)) live.done = this.work(id, live);
    }
  }

  private async work(id: string, { order, controller: { signal } }: Live): Promise<void> {
    this.record({ ...this.get(id), status: "running", startedAt: now() });
    const onProgress = (progress: Progress): void => {
      if (progress.type === "planned") this.update(id, { summary: progress.summary });
      this.store.append(id, { ...progress, at: now() });
    };
    const outcome = await this.checkout
      .run(order, { signal, onProgress })
      .catch((error: unknown): Outcome => ({ error: forClient(error) }));
    // A run that finished in spite of a cancellation has still succeeded.
    if (!outcome.error) this.end(id, "succeeded", outcome);
    else if (signal.aborted) this.end(id, signal.reason as Run["status"], { stacks: outcome.stacks });
    else this.end(id, "failed", outcome);
    this.prune();
    this.advance();
  }

  private end(id: string, status: Run["status"], { error, ...found }: Outcome = {}): void {
    const run = { ...this.get(id), ...found, status, endedAt: now(), error: error && errorBody(error) };
    if (run.operation === "plan" && status === "succeeded")
      run.applicableUntil = new Date(Date.now() + LIMITS.planHours * 3_600_000).toISOString();
    else this.store.dropPlan(run.planId ?? id);
    this.live.delete(id);
    this.record(run);
  }

  private update(id: string, fields: Partial<Run>): void {
    const run = { ...this.get(id), ...fields };
    this.store.save(run);
    this.runs.set(id, run);
  }

  /** Stores a change of status, and tells the run's readers. */
  private record(run: Run): void {
    this.store.save(run);
    this.runs.set(run.id, run);
    this.store.append(run.id, { type: "run", run, at: now() });
  }
}

export function requireConfirmed(stage: string, confirm: string | undefined): void {
  if (confirm === stage) return;
  throw new Refusal(400, "invalid-argument", {
    message: `"confirm" must name the stage.`,
    fix: `Send "confirm": "${stage}".`,
  });
}

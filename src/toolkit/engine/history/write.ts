import { randomBytes } from "node:crypto";
import { hostname, userInfo } from "node:os";
import { UserError } from "../../../support/errors";
import { type Io, orWarn, type StackResult } from "../../plan/events";
import { askGit } from "../../../support/git";
import type { Action, StackPlan, StagePlan } from "../../plan/model";
import type { Target } from "../target";
import { sts } from "../aws/clients";
import type { Access } from "../aws/settings";
import { HISTORY_FORMAT, type RunRecord } from "./record";
import { historyStore } from "./store";

const LONGEST_REASON = 500;

export interface Run {
  readonly operation: RunRecord["operation"];
  readonly startedAt: Date;
  readonly plan?: StagePlan;
  readonly stacks?: readonly StackResult[];
  readonly error?: unknown;
}

/** Adds a run to the history. It never throws: a run's outcome matters more than its record. */
export function recordRun(target: Target, run: Run, io: Io = {}): Promise<void> {
  return orWarn(io, "This run is missing from the history", async () => {
    const seconds = Math.round((Date.now() - run.startedAt.getTime()) / 1000);
    const store = historyStore(target);
    const [arn, git] = await Promise.all([store.bucket && callerArn(store.bucket), gitCommit()]);
    const record: RunRecord = {
      format: HISTORY_FORMAT,
      stage: target.stage,
      operation: run.operation,
      startedAt: run.startedAt.toISOString(),
      seconds,
      who: { user: localUser(), host: hostname(), arn },
      git,
      result: resultOf(run, io),
      reason: reasonOf(run.error),
      stacks: stacksOf(run),
    };
    const name = `${record.startedAt.replace(/[-:]/g, "")}-${randomBytes(4).toString("hex")}.json`;
    const stored = await store.write(name, `${JSON.stringify(record, null, 2)}\n`);
    if (!stored && record.result !== "refused") throw new Error("the state bucket doesn't exist.");
  });
}

function resultOf({ stacks = [], error }: Run, { signal }: Io): RunRecord["result"] {
  const any = (wanted: StackResult["result"]): boolean => stacks.some(({ result }) => result === wanted);
  if (any("interrupted") || (signal?.aborted && (error !== undefined || any("skipped"))))
    return "interrupted";
  if (any("failed") || any("skipped")) return "failed";
  if (error === undefined) return "succeeded";
  return error instanceof UserError && !any("applied") ? "refused" : "failed";
}

/** Returns our own part of an error's messages. What Terraform said comes after a colon or on later lines, and may quote a secret. */
function reasonOf(error: unknown): string | undefined {
  if (!(error instanceof UserError)) return undefined;
  const heads = error.problems.map(({ message }) => message.split(/:\s|\n/)[0]);
  return heads.join(" ").slice(0, LONGEST_REASON);
}

function stacksOf({ plan, stacks = [] }: Run): RunRecord["stacks"] {
  const names = new Set([
    ...(plan?.stacks ?? []).map(({ name }) => name),
    ...stacks.map(({ stack }) => stack),
  ]);
  return [...names].map((name) => ({
    name,
    result: stacks.find(({ stack }) => stack === name)?.result ?? "skipped",
    planned: countActions(plan?.stacks.find((stack) => stack.name === name)),
  }));
}

function countActions(plan: StackPlan | undefined): Partial<Record<Action, number>> {
  const counts: Partial<Record<Action, number>> = {};
  for (const { action } of plan?.resources ?? [])
    if (action !== "none" && action !== "read") counts[action] = (counts[action] ?? 0) + 1;
  return counts;
}

async function callerArn(access: Access): Promise<string | undefined> {
  const identity = await (await sts(access)).getCallerIdentity({}).catch(() => undefined);
  return identity?.Arn;
}

function localUser(): string {
  try {
    return userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`; // A container may run as a user that has no name.
  }
}

async function gitCommit(): Promise<RunRecord["git"]> {
  const args = ["--no-optional-locks", "status", "--porcelain=v2", "--branch", "--untracked-files=no"];
  const stdout = await askGit(args, { timeout: 10_000 });
  const commit = /^# branch\.oid ([0-9a-f]+)$/m.exec(stdout)?.[1];
  return commit === undefined ? undefined : { commit, dirty: /^[^#\n]/m.test(stdout) };
}

import pLimit from "p-limit";
import * as z from "zod";
import { historyStore } from "../aws/history-store";
import { HISTORY_FORMAT, type RunRecord } from "../aws/record";
import type { Target } from "../target";

export interface History {
  readonly stage: string;
  /** Newest first. */
  readonly runs: readonly RunRecord[];
  /** The names of records that are damaged, or in a later format. */
  readonly unreadable: readonly string[];
}

const RECORD = z.object({
  format: z.literal(HISTORY_FORMAT),
  stage: z.string(),
  operation: z.enum(["apply", "destroy", "bootstrap", "unlock"]),
  startedAt: z.iso.datetime(),
  seconds: z.number(),
  who: z.object({ user: z.string(), host: z.string(), arn: z.string().optional() }),
  git: z.object({ commit: z.string(), dirty: z.boolean() }).optional(),
  result: z.enum(["succeeded", "refused", "failed", "interrupted"]),
  reason: z.string().optional(),
  stacks: z.array(
    z.object({
      name: z.string(),
      result: z.enum(["applied", "unchanged", "failed", "skipped", "interrupted"]),
      planned: z.record(z.string(), z.number()),
    }),
  ),
});

/** The stage's latest runs: 20 unless `limit` says otherwise. */
export async function history(
  target: Target,
  { limit = 20 }: { readonly limit?: number } = {},
): Promise<History> {
  const store = historyStore(target);
  const names = (await store.list())
    .filter((name) => name.endsWith(".json"))
    .sort()
    .reverse()
    .slice(0, limit);
  const inTurn = pLimit(16);
  const records = await Promise.all(names.map((name) => inTurn(async () => parse(await store.read(name)))));
  return {
    stage: target.stage,
    runs: records.filter((record) => record !== undefined),
    unreadable: names.filter((_, index) => !records[index]),
  };
}

function parse(text = ""): RunRecord | undefined {
  try {
    return RECORD.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

import pLimit from "p-limit";
import { tryParseJson } from "../../../support/try-json";
import { historyStore } from "./store";
import { type RunRecord, runRecordSchema } from "./record";
import type { Target } from "../target";

export interface History {
  readonly stage: string;
  /** Newest first. */
  readonly runs: readonly RunRecord[];
  /** The names of records that are damaged, or in a later format. */
  readonly unreadable: readonly string[];
}

/** Returns the stage's latest runs: 20 unless `limit` says otherwise. */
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
  const read = async (name: string): Promise<RunRecord | undefined> =>
    runRecordSchema.safeParse(tryParseJson((await store.read(name))?.text)).data;
  const records = await Promise.all(names.map((name) => inTurn(read, name)));
  return {
    stage: target.stage,
    runs: records.filter((record) => record !== undefined),
    unreadable: names.filter((_, index) => !records[index]),
  };
}

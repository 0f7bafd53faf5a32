import type { Io } from "../../plan/events";
import type { SynthesizedStack } from "../../terraform/manifest";
import type { RunRecord } from "../history/record";
import { stacksOf, type Target } from "../target";
import { history } from "../history/read";
import { type Lock, locksOn } from "../states/locks";
import { CLOCK_SLACK, readState } from "../states/read";
import { lossOf } from "../states/lost";

export interface StackStatus {
  readonly name: string;
  readonly deployed: boolean;
  /** Set when it was deployed, and its state is empty or missing all the same. */
  readonly lost?: true;
  readonly resources: number;
  /** When the state was last written. `run` is missing if something else wrote it, such as `cdktf deploy`. */
  readonly lastChange?: { readonly at: string; readonly run?: RunRecord };
  readonly locks: readonly Lock[];
}

export interface StacksStatus {
  readonly stage: string;
  readonly stacks: readonly StackStatus[];
}

const RUNS_SEARCHED = 100;

export async function stacksStatus(target: Target, io: Io = {}): Promise<StacksStatus> {
  const { runs } = await history(target, { limit: RUNS_SEARCHED });
  const describe = async (stack: SynthesizedStack): Promise<StackStatus> => {
    const [state, held] = await Promise.all([readState(stack, io), locksOn(stack)]);
    const { deployed, instances, modified } = state;
    const run = runs.find((each) => wrote(each, stack.name, modified));
    const at = modified?.toISOString() ?? run?.startedAt;
    return {
      name: stack.name,
      deployed,
      ...((await lossOf(stack, state)) && { lost: true }),
      resources: instances.length,
      lastChange: at === undefined ? undefined : { at, run },
      locks: held.map(({ lock }) => lock),
    };
  };
  return { stage: target.stage, stacks: await Promise.all(stacksOf(target).map(describe)) };
}

function wrote(
  { operation, stacks, startedAt, seconds }: RunRecord,
  stack: string,
  modified?: Date,
): boolean {
  const result = stacks.find(({ name }) => name === stack)?.result;
  if (operation === "unlock" || !result || result === "skipped" || result === "unchanged") return false;
  const offset = modified ? modified.getTime() - Date.parse(startedAt) : 0;
  return offset >= -CLOCK_SLACK && offset <= seconds * 1000 + CLOCK_SLACK;
}

import type { EngineEvent } from "../plan/events";
import type { Action } from "../plan/model";
import { parseMessage } from "./messages";
import { PLAN_FILE } from "./plan";

const ACTIONS: readonly Action[] = ["create", "update", "replace", "delete", "read"];

export const APPLY = ["apply", "-json", PLAN_FILE];

/** Returns a reader of the lines of `APPLY`, which tells of each resource as it starts and ends. */
export function progressReader(stack: string, tell: (event: EngineEvent) => void): (line: string) => void {
  return (line) => {
    const { type, hook } = parseMessage(line);
    const action = ACTIONS.find((each) => each === hook?.action);
    if (!hook?.resource || !action) return;
    const about = { stack, address: hook.resource.addr, action };
    if (type === "apply_start") tell({ type: "resource-started", ...about });
    if (type === "apply_complete" || type === "apply_errored") {
      const succeeded = type === "apply_complete";
      tell({ type: "resource-ended", ...about, succeeded, seconds: hook.elapsed_seconds ?? 0 });
    }
  };
}

// Every command loads this. After a change of flags, Node could no longer use its own bytecode for it.
import "node:child_process";
import { setFlagsFromString } from "node:v8";

/** Node 20's V8 optimizes code that a short command is about to leave, and Node waits for that before it exits. */
export function optimizeLater(): void {
  // Later versions have no such flag, and would complain. Its default is 67584.
  if (process.versions.v8.startsWith("11.3.")) setFlagsFromString("--interrupt-budget=400000");
}

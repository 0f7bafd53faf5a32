import { spawnSync } from "node:child_process";
import { readFileSync, readlinkSync } from "node:fs";

/** Containers may share a host name and yet number their processes apart. */
export function processNamespace(): string {
  try {
    return readlinkSync("/proc/self/ns/pid").replace(/\D/g, "");
  } catch {
    return "";
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Text that tells a process from any other that has had its id. Empty if it has ended, or can't be seen. */
export function birthOf(pid: number): string {
  try {
    const [state, ...birth] = process.platform === "linux" ? fromProc(pid) : fromPs(pid);
    // A zombie has ended, though its parent has yet to notice.
    return state?.startsWith("Z") ? "" : birth.join(" ");
  } catch {
    return "";
  }
}

function fromProc(pid: number): (string | undefined)[] {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  // The program's name, in brackets, may hold anything. The start is counted from the boot.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return [fields[0], fields[19], readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim()];
}

function fromPs(pid: number): string[] {
  const options = { encoding: "utf8", env: { LC_ALL: "C", TZ: "UTC" } } as const;
  const { stdout } = spawnSync("/bin/ps", ["-o", "state=", "-o", "lstart=", "-p", String(pid)], options);
  return stdout.trim().split(/\s+/);
}

/** Whether a process is gone, or is not the one that had this `birth`. */
export function hasEnded(pid: number, birth = ""): boolean {
  if (birthOf(process.pid) === "") return !isRunning(pid);
  const now = birthOf(pid);
  return now === "" || (birth !== "" && now !== birth);
}

// Loaded into each measured program: only a process itself can ask for its peak memory on every platform.
function peakKilobytes() {
  // Linux starts maxRSS at the size of the parent.
  if (process.platform !== "linux") return process.resourceUsage().maxRSS;
  return /^VmHWM:\s*(\d+)/m.exec(
    process.getBuiltinModule("fs").readFileSync("/proc/self/status", "utf8"),
  )?.[1];
}

process.on("exit", () => console.error(`peak-kilobytes ${peakKilobytes()}`));

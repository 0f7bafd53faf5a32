import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import execa from "execa";
import { UserError } from "../../support/errors";
import { EXECA, startError } from "../../support/processes";

const START_MILLISECONDS = 30_000;

export interface Nginx {
  /** Settles once nginx has ended: true if it was told to. */
  readonly ended: Promise<boolean>;
  stop(): Promise<void>;
}

/**
 * Runs `nginx.conf` of the folder, which must keep nginx in the foreground and put `nginx.pid` beside itself.
 * Returns once nginx listens. `onLog` takes what it logs from then on. `launcher` is a command that becomes nginx.
 */
export async function startNginx(
  folder: string,
  env: NodeJS.ProcessEnv,
  { onLog, launcher = [] }: { onLog?: (text: string) => void; launcher?: readonly string[] } = {},
): Promise<Nginx> {
  const flags = ["-e", "stderr", "-c", join(folder, "nginx.conf"), ...sameUser()];
  const [program = "", ...args] = [...launcher, "nginx", ...flags];
  const nginx = execa(program, args, { ...EXECA, env, stdout: "ignore", buffer: false });

  let log = "";
  let isUp = false;
  nginx.stderr?.setEncoding("utf8").on("data", (text: string) => {
    if (isUp) onLog?.(text);
    else log += text;
  });
  const ended = nginx.then((result) => {
    log += startError(result)?.message ?? "";
    // Workers that outlive a killed master would keep the pipe, and so this process, open.
    if (result.signal) nginx.stderr?.destroy();
    return !result.failed || nginx.killed;
  });
  const stop = async (): Promise<void> => {
    // Killed outright, it would leave its workers running.
    nginx.kill("SIGTERM", { forceKillAfterTimeout: false });
    await ended;
  };

  // nginx writes this file after it has bound the port, so no other server is mistaken for it.
  const deadline = Date.now() + START_MILLISECONDS;
  while (!existsSync(join(folder, "nginx.pid"))) {
    await setTimeout(20);
    if (nginx.exitCode === null && nginx.signalCode === null && Date.now() < deadline) continue;
    await stop();
    throw new UserError("program-failed", { message: `nginx did not start.\n${log.trim()}` });
  }
  isUp = true;
  return { ended, stop };
}

/** The flags that keep nginx running as this user. Root's nginx would serve as nobody, who cannot read a private folder. */
function sameUser(): string[] {
  if (process.getuid?.() !== 0) return [];
  return ["-g", `user root ${execa.sync("id", ["-gn", "root"]).stdout};`];
}

// A sync with nothing changed, beside plain rsync with the same options, against a daemon on loopback.
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { loadSite } from "../../src/mirror/site/load";
import { renderJobs, wrapperFiles } from "../../src/mirror/tunasync/jobs";
import { rsyncArguments } from "../../src/mirror/tunasync/jobs/rsync-arguments";
import { freePort } from "../../src/operations/preview/port";
import { writeAtomic } from "../../src/support/files";
import { byTurns, type Figure, MIRRORFORM, ratio, runOnce, type Suite } from "./measure";

const FILES = 200_000;
const PER_FOLDER = 100;
const PER_SUITE = 50_000;
/** Of an m7g.large. */
const WORKER_MEGABYTES = 8192;
/** The calls that NFS may have to answer. Reads and writes go to sockets, and to the listing on the local disk. */
const FILE_CALLS = "--trace=%file,%fstat,getdents64";
const EMPTY = createHash("sha256").digest("hex");

type Command = readonly string[];

/** Adds empty packages to an apt archive, with a suite for each `PER_SUITE` of them. */
function publish(root: string, from: number, to: number): void {
  for (let start = from; start < to; start += PER_SUITE) {
    const entries = Array.from({ length: Math.min(PER_SUITE, to - start) }, (_, offset) => {
      const number = start + offset;
      const folder = `pool/main/s/source-${Math.floor(number / PER_FOLDER)}`;
      const path = `${folder}/package-${number}_1.0-1_amd64.deb`;
      if (number % PER_FOLDER === 0) mkdirSync(join(root, folder), { recursive: true });
      writeFileSync(join(root, path), "");
      return `Package: package-${number}\nFilename: ${path}\nSize: 0\nSHA256: ${EMPTY}\n`;
    });
    const [suite, index] = [join(root, `dists/suite-${start}`), gzipSync(entries.join("\n"))];
    const digest = createHash("sha256").update(index).digest("hex");
    mkdirSync(join(suite, "main/binary-amd64"), { recursive: true });
    writeFileSync(join(suite, "main/binary-amd64/Packages.gz"), index);
    writeFileSync(
      join(suite, "Release"),
      `SHA256:\n ${digest} ${index.length} main/binary-amd64/Packages.gz\n`,
    );
  }
}

/** The three ways to bring one tree up to date. */
function commandsFor(scratch: string, upstream: string): Record<"plain" | "job" | "command", Command> {
  const site = join(scratch, "site.yaml");
  const stages = { dev: { account: "123456789012", region: "us-east-1" } };
  writeFileSync(site, JSON.stringify({ name: "bench", stages, mirrors: { m: { kind: "apt", upstream } } }));
  const [stage] = loadSite(site).stages;
  const [mirror] = stage?.mirrors ?? [];
  if (!stage || !mirror) throw new Error("The site has no mirror.");
  const paths = {
    config: join(scratch, "config"),
    mirrors: join(scratch, "root"),
    tools: join(scratch, "tools"),
  };
  const { files } = renderJobs(stage, 1, { packageBucket: "", paths });
  for (const [name, text] of [...wrapperFiles(), ...Object.entries(files)])
    writeAtomic(join(paths.config, name), text, 0o755);
  const words = [...rsyncArguments(mirror, undefined), upstream, join(paths.mirrors, "m")];
  return {
    plain: ["rsync", ...words],
    job: [join(paths.config, "bin/job"), ...words],
    command: [...MIRRORFORM, "sync", "m", "--site", site, "--root", paths.mirrors],
  };
}

function fileCalls(command: Command, scratch: string, env: NodeJS.ProcessEnv): number {
  const summary = join(scratch, "calls");
  runOnce(["strace", "-fc", "--seccomp-bpf", FILE_CALLS, "-U", "calls", "-o", summary, ...command], { env });
  return Number(/(\d+) total/.exec(readFileSync(summary, "utf8"))?.[1]);
}

/** Runs a program, and samples the resident megabytes of it and all its descendants. */
async function memoryOf([program = "", ...args]: Command, env: NodeJS.ProcessEnv): Promise<number> {
  const child = spawn(program, args, { env, stdio: ["ignore", "ignore", "inherit"], detached: true });
  let peak = 0;
  for (; child.exitCode === null && child.signalCode === null; await sleep(200)) {
    const sizes = spawnSync("ps", ["-o", "rss=", "--sid", String(child.pid)], { encoding: "utf8" }).stdout;
    peak = Math.max(
      peak,
      sizes.split("\n").reduce((sum, size) => sum + Number(size), 0),
    );
  }
  if (child.exitCode !== 0) throw new Error(`${program} exited ${child.exitCode}.`);
  return peak / 1024;
}

export const sync: Suite = async (scratch, tools) => {
  const env = { ...tools, MIRRORFORM_JOB: "m", MIRRORFORM_MOUNTS: "", MIRRORFORM_SCRATCH: scratch };
  const [source, port] = [join(scratch, "upstream"), await freePort()];
  publish(source, 0, FILES);
  const owner = process.getuid?.() === 0 ? "uid = 0\ngid = 0\n" : "";
  writeFileSync(
    join(scratch, "rsyncd.conf"),
    `use chroot = no\nreverse lookup = no\n${owner}[m]\npath = ${source}\n`,
  );
  const listen = ["--address=127.0.0.1", `--port=${port}`, `--config=${scratch}/rsyncd.conf`];
  const daemon = spawn("rsync", ["--daemon", "--no-detach", ...listen], { env, stdio: "ignore" });
  try {
    const { plain, job, command } = commandsFor(scratch, `rsync://127.0.0.1:${port}/m/`);
    const timed = (words: Command) => (): number => runOnce(words, { env });
    await sleep(500);
    timed(command)();

    const idle = byTurns({ plain: timed(plain), job: timed(job), command: timed(command) }, 7);
    const [ours = NaN, theirs = NaN] = [job, plain].map((words) => fileCalls(words, scratch, env));
    let count = FILES;
    const afterChange = (words: Command) => (): number => {
      publish(source, count, (count += 1000));
      return timed(words)();
    };
    const busy = byTurns({ plain: afterChange(plain), job: afterChange(job) }, 3);

    publish(source, count, 10 * FILES);
    const first = await memoryOf(job, env);
    const again = await memoryOf(job, env);
    const memory = (name: string, value: number): Figure => ({
      name,
      value,
      unit: " MB",
      target: { atMost: WORKER_MEGABYTES },
    });
    return [
      ratio(
        "A worker's sync of 200,000 files with nothing changed, against plain rsync",
        idle.job,
        idle.plain,
        1.5,
      ),
      {
        name: "Its file-system calls",
        value: ours / theirs,
        unit: "×",
        target: { atMost: 1.5 },
        detail: `${ours} against ${theirs}`,
      },
      ratio("The same by `sync --root`, with Node's start", idle.command, idle.plain, 1.5),
      ratio("A worker's sync with 1,000 new packages", busy.job, busy.plain),
      memory("Peak memory at 2,000,000 files, with nothing changed", again),
      memory("The same when nine tenths of them are new", first),
    ];
  } finally {
    daemon.kill();
    await once(daemon, "close");
  }
};

import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { stringify } from "yaml";
import { run, start, succeed, until } from "../run";
import { packageLayer, PLAIN, script, UNSHARE } from "./layer";

type Started = ReturnType<typeof start>;
export type Lab = Awaited<ReturnType<typeof openLab>>;
export type Machine = ReturnType<Lab["machine"]>;

const ended = ({ child }: Started) => child.exitCode !== null || child.signalCode !== null;

/** The one process that `unshare` or `nsenter` has forked. */
async function childOf({ child }: Started) {
  const { stdout } = await run(["pgrep", "--parent", String(child.pid)], PLAIN);
  return stdout.trim();
}

/** A command that runs in all the namespaces of a process. */
function inside(pid: string, command: string[]) {
  if (!/^\d+$/.test(pid)) throw new Error("There is no namespace to enter.");
  return ["nsenter", "--target", pid, "--all", "--root", "--wd", "--", ...command];
}

/** A cgroup below this process's own, in each hierarchy that systemd manages. */
function cgroupsNamed(name: string) {
  const own = readFileSync("/proc/self/cgroup", "utf8");
  const unified = /^0::(.*)/m.exec(own)?.[1];
  const legacy = /:name=systemd:(.*)/.exec(own)?.[1];
  const places = existsSync("/sys/fs/cgroup/cgroup.controllers")
    ? { "": unified }
    : { unified, systemd: legacy };
  return Object.entries(places).flatMap(([hierarchy, path]) =>
    path ? [join("/sys/fs/cgroup", hierarchy, path, name)] : [],
  );
}

function removeCgroup(path: string) {
  if (!existsSync(path)) return;
  for (const entry of readdirSync(path, { withFileTypes: true }))
    if (entry.isDirectory()) removeCgroup(join(path, entry.name));
  rmdirSync(path);
}

/**
 * New mount, network and pid namespaces with Redis, an rsync daemon and an HTTPS server on their loopback. They serve
 * `folder`, whose `shared/` every host sees as `/lab`.
 */
export async function openLab(folder: string) {
  const lab = start([...UNSHARE, "--net", "bash", script("lab.sh"), await packageLayer(), folder], {
    ...PLAIN,
    stdio: "pipe",
  });
  await until(() => lab.seen.stdout.includes("ready") || ended(lab), "the lab");
  if (ended(lab)) throw new Error(`The boot test could not set up its namespaces:\n${lab.seen.stderr}`);
  const labInit = await childOf(lab);
  const cgroups = cgroupsNamed(basename(folder));
  const boots: Started[] = [];

  function machine(name: string, userData: string) {
    const seed = join(folder, "seeds", name);
    mkdirSync(seed, { recursive: true });
    writeFileSync(join(seed, "user-data"), userData);
    writeFileSync(
      join(seed, "meta-data"),
      stringify({ "instance-id": `i-${name}`, "local-ipv4": "127.0.0.1" }),
    );
    let nspawn: Started;
    let init = "";

    const attempt = (line: string) => run(inside(init, ["bash", "-euo", "pipefail", "-c", line]), PLAIN);
    const sh = async (line: string) =>
      (await succeed(inside(init, ["bash", "-euo", "pipefail", "-c", line]), PLAIN)).trim();

    /** Returns once cloud-init has finished, well or badly. */
    async function boot() {
      const own = cgroups.map((cgroup) => join(cgroup, `${name}-${boots.length}`));
      nspawn = start(inside(labInit, ["bash", script("host.sh"), folder, name, ...own]), PLAIN);
      boots.push(nspawn);
      const finished = async () => {
        if (ended(nspawn)) throw new Error(`${name} stopped:\n${nspawn.seen.stdout}${nspawn.seen.stderr}`);
        init ||= await systemdOf(nspawn);
        return init && existsSync(`/proc/${init}/root/run/cloud-init/result.json`);
      };
      await until(finished, `cloud-init on ${name}`, 300).catch(async (error) => {
        throw new Error(`${error.message}\n${init && !ended(nspawn) ? await logs() : ""}`);
      });
    }

    async function reboot() {
      // systemd's signal for an orderly power-off.
      await attempt("kill -s RTMIN+4 1");
      init = "";
      await until(() => ended(nspawn), `${name} to power off`);
      await boot();
    }

    async function logs() {
      const files =
        "tail -n 40 /var/log/cloud-init-output.log /var/log/mirrorform*.log /var/log/tunasync/*/latest";
      const { stdout } = await attempt(`${files} || true; journalctl --no-pager -n 30`);
      return `--- ${name}\n${stdout}`;
    }

    return { name, boot, reboot, sh, attempt, logs };
  }

  return {
    machine,
    /** Runs a program on the hosts' network. */
    run: (...command: string[]) => succeed(inside(labInit, command), PLAIN),
    async close() {
      lab.child.stdin?.end();
      await Promise.all([lab, ...boots].map(({ done }) => done));
      cgroups.forEach(removeCgroup);
    },
  };
}

/** nsenter forks nspawn, which forks the host's systemd. Empty until it has. */
async function systemdOf(nsenter: Started) {
  const nspawn = await childOf(nsenter);
  if (!nspawn) return "";
  return (await run(["pgrep", "--parent", nspawn, "--exact", "systemd"], PLAIN)).stdout.trim();
}

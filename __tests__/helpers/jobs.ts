import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { renderJobs, wrapperFiles } from "../../src/mirror/tunasync/jobs";

const BASE = ["-aHvh", "--no-o", "--no-g", "--stats", "--filter", "risk .~tmp~/", "--exclude", ".~tmp~/"];
const DELETE = ["--delete", "--delete-after", "--delay-updates", "--safe-links"];

/** Splits as tunasync does, for the quoting that mirrorform writes. Like tunasync, it drops empty words. */
export function splitCommand(command): string[] {
  return (command.match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? [])
    .map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"))
    .filter(Boolean);
}

/** The command line that tunasync runs for a table whose tree is the folder `tree`. */
function commandLine(table, tree): string[] {
  if (table.provider === "command") return splitCommand(table.command);
  return [
    table.command ?? "rsync",
    ...(table.rsync_override ?? [...BASE, ...DELETE]),
    ...(table.rsync_no_timeout ? [] : [`--timeout=${table.rsync_timeout ?? 120}`]),
    ...(table.use_ipv6 ? ["-6"] : table.use_ipv4 ? ["-4"] : []),
    ...(table.exclude_file ? ["--exclude-from", table.exclude_file] : []),
    ...(table.rsync_options ?? []),
    ...[table.upstream, tree],
  ];
}

/** The variables that tunasync adds for a job, less those that name its log. */
function jobVariables(table, tree): Record<string, string> {
  return {
    ...(table.provider === "command" && {
      TUNASYNC_MIRROR_NAME: table.name,
      TUNASYNC_WORKING_DIR: tree,
      TUNASYNC_UPSTREAM_URL: table.upstream,
    }),
    ...table.env,
    ...(table.username && { USER: table.username }),
  };
}

function inContainer(table, tree, line) {
  const volumes = [...(table.docker_volumes ?? []), `${tree}:${tree}`];
  return [
    ...["docker", "run", "--rm", "-a", "STDOUT", "-a", "STDERR", "--name", `tunasync-job-${table.name}`],
    ...["-w", tree, ...volumes.flatMap((volume) => ["-v", volume])],
    ...Object.entries(jobVariables(table, tree)).flatMap(([name, value]) => ["-e", `${name}=${value}`]),
    ...[...(table.docker_options ?? []), table.docker_image, ...line],
  ];
}

/**
 * Installs the jobs of a stage's first worker below `root`; the trees are in `paths.mirrors`. `sync(name)` makes one
 * attempt as tunasync would, without hooks, and gives `{ ok, code, log }`.
 */
export function installJobs(stage, root) {
  const paths = { config: join(root, "config"), mirrors: join(root, "mirrors"), tools: join(root, "tools") };
  const { tables, files } = renderJobs(stage, 1, { packageBucket: "packages", paths });
  for (const [name, text] of [...wrapperFiles(), ...Object.entries(files)]) {
    mkdirSync(dirname(join(paths.config, name)), { recursive: true });
    writeFileSync(join(paths.config, name), text, { mode: /^(bin|site)\//.test(name) ? 0o755 : 0o644 });
  }
  // Programs in `root`/bin stand in for the host's.
  const PATH = `${paths.config}/bin:${root}/bin:${process.env.PATH}`;
  const workerEnv = { PATH, MIRRORFORM_MOUNTS: "", MIRRORFORM_SCRATCH: root };

  async function sync(name, { env = {}, onStart = undefined } = {}) {
    const table = tables.find((each) => each.name === name);
    const tree = join(paths.mirrors, name);
    mkdirSync(tree, { recursive: true });
    const result = { ok: true, code: 0, log: "" };
    const line = commandLine(table, tree);
    const [program, ...words] = table.docker_image ? inContainer(table, tree, line) : line;
    const own = table.docker_image ? {} : jobVariables(table, tree);
    const child = spawn(program, words, { cwd: tree, env: { ...workerEnv, ...own, ...env } });
    child.stdin.end();
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (result.log += text));
    onStart?.(child);
    result.code = await new Promise((resolve, reject) => child.on("close", resolve).on("error", reject));
    result.ok = [0, ...(table.success_exit_codes ?? [])].includes(result.code);
    return result;
  }
  /** Replaces some of the wrapper's settings for a job. */
  function configure(name, settings) {
    const file = join(paths.config, "jobs", `${name}.json`);
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), ...settings }));
  }
  return { paths, tables, workerEnv, sync, configure };
}

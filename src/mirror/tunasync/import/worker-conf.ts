import { basename, dirname, isAbsolute, join } from "node:path";
import { type Position, type Problem, UserError } from "../../../support/errors";
import { LIMITS } from "../../site/limits";
import { readText } from "../../site/read";
import { glob } from "./glob";
import { label } from "./label";
import { readTable, type Table, TABLES, type Values } from "./tables";
import { parseToml, type TomlValue } from "./toml";

export type Settings = Values<typeof TABLES.mirror>;

/** A leaf of `[[mirrors]]`, with all that it inherits. */
export interface Job extends Table<typeof TABLES.mirror> {
  readonly at: Position;
  /** The variables that it and its ancestors set, which may be fewer than it gets. */
  readonly ownEnv: Readonly<Record<string, string>>;
}

export interface WorkerConf {
  readonly global: Table<typeof TABLES.global>;
  readonly docker: Table<typeof TABLES.docker>;
  readonly hasCgroups: boolean;
  readonly jobs: readonly Job[];
}

/** Loads a `worker.conf` and what it includes, by the rules of tunasync's `LoadConfig`. */
export function loadWorkerConf(path: string, warnings: Problem[]): WorkerConf {
  const root = readTable(TABLES.root, parseToml(readText(path, "worker.conf"), path), warnings).sources;
  const global = readTable(TABLES.global, root.global, warnings);
  if (global.sources.concurrent) {
    const message = "concurrent is left out, since it is not a setting of mirrors.";
    warnings.push({
      message,
      fix: "Set workers.concurrent in the site file.",
      at: global.sources.concurrent.at,
    });
  }
  for (const key of ["zfs", "btrfs_snapshot"] as const) {
    const source = root[key];
    if (!source || !readTable(TABLES[key], source, warnings).values.enable) continue;
    warnings.push({ message: `[${key}] is left out: mirrors are stored on EFS.`, at: source.at });
  }
  const include = readTable(TABLES.include, root.include, warnings).sources.include_mirrors;
  const jobs: Job[] = [];
  for (const list of [root.mirrors, ...includedLists(path, include, warnings)]) {
    collect(list, undefined, jobs, warnings);
  }
  return {
    global,
    docker: readTable(TABLES.docker, root.docker, warnings),
    hasCgroups: readTable(TABLES.cgroup, root.cgroup, warnings).values.enable ?? false,
    jobs: lastOfEachName(jobs, warnings),
  };
}

function includedLists(path: string, include: TomlValue | undefined, warnings: Problem[]): TomlValue[] {
  const pattern = include?.value as string | undefined;
  if (!include || !pattern) return [];
  const { at } = include;
  const files = findIncluded(pattern, dirname(path), (message, fix) => warnings.push({ message, fix, at }));
  let length = 0;
  return files.flatMap((name) => {
    const text = readText(name, "worker.conf");
    length += text.length;
    if (length <= LIMITS.bytes)
      return readTable(TABLES.included, parseToml(text, name), warnings).sources.mirrors ?? [];
    const message = `The included files are together larger than the limit of ${LIMITS.bytes} characters.`;
    throw new UserError("too-large", { message, fix: "Narrow the pattern.", at });
  });
}

function findIncluded(
  pattern: string,
  folder: string,
  warn: (message: string, fix: string) => void,
): string[] {
  const found = [".", folder].map((base) => glob(pattern, base)).find((files) => files.length > 0);
  if (found) return found;
  // A copy of /etc/tunasync still names its files by their paths on the old worker.
  const copies = isAbsolute(pattern) ? glob(join(basename(dirname(pattern)), basename(pattern)), folder) : [];
  const [first] = copies;
  if (first === undefined) {
    warn(
      "include_mirrors matches no file, so its mirrors are missing.",
      "Copy the files here, and correct the pattern.",
    );
  } else {
    warn(
      `include_mirrors matches no file, so those in ${dirname(first)} are read.`,
      "Check that they are the same.",
    );
  }
  return copies;
}

function collect(
  list: TomlValue | undefined,
  parent: Job | undefined,
  jobs: Job[],
  warnings: Problem[],
): void {
  for (const source of list?.children.values() ?? []) {
    const own = readTable(TABLES.mirror, source, warnings);
    const job = inherit(parent, own, source.at, warnings);
    if (own.sources.mirrors) collect(own.sources.mirrors, job, jobs, warnings);
    else if (jobs.push(job) > LIMITS.mirrors) {
      const message = `There are more mirrors than the limit of ${LIMITS.mirrors}.`;
      throw new UserError("too-large", { message, fix: "Import them in parts.", at: job.at });
    }
  }
}

/** Go cannot tell a zero from a missing value, so a child can change a setting but never clear it. */
function inherit(
  parent: Job | undefined,
  own: Table<typeof TABLES.mirror>,
  at: Position,
  warnings: Problem[],
): Job {
  const values: Record<string, unknown> = { ...parent?.values };
  const sources = { ...parent?.sources };
  for (const [key, source] of Object.entries(own.sources)) {
    const { value } = source;
    const isZero = Array.isArray(value)
      ? value.length === 0
      : !value || (key === "provider" && value === "rsync");
    if (key === "mirrors") continue;
    if (!isZero) {
      // All children write into the one map of their parent.
      values[key] = key === "env" ? Object.assign(parent?.values.env ?? {}, value) : value;
      sources[key as keyof Settings] = source;
    } else if (key in values) {
      const message = `tunasync ignores this ${key} and keeps the parent's, and so does the import.`;
      warnings.push({ message, at: source.at });
    }
  }
  return { values, sources, at, ownEnv: { ...parent?.ownEnv, ...own.values.env } };
}

function lastOfEachName(jobs: readonly Job[], warnings: Problem[]): Job[] {
  const last = new Map(jobs.map((job) => [job.values.name, job]));
  return jobs.filter((job) => {
    const { name } = job.values;
    const winner = last.get(name) ?? job;
    if (name === undefined)
      warnings.push({ message: "This mirror has no name, so it is left out.", at: job.at });
    else if (winner !== job) {
      const message = `The mirror ${label(name)} is defined again at ${winner.at.file}:${winner.at.line}, and the last one wins.`;
      warnings.push({ message, at: job.at });
    }
    return name !== undefined && winner === job;
  });
}

import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { packagePath } from "../../../support/package";
import { DEFINITIONS, KINDS } from "../../kinds";
import type { Stage } from "../../site/model";
import { mirrorsOfWorker } from "../assignment";
import { PATHS } from "../../hosts/layout";
import { renderJob, type JobPaths, type Table } from "./job";

export interface JobOptions {
  readonly packageBucket: string;
  /** Without it, those of a worker. */
  readonly paths?: JobPaths;
}

export interface Jobs {
  /** `[[mirrors]]` tables. They are never nested, since nested siblings share their environment. */
  readonly tables: Table[];
  /** By path below the host's configuration folder. Those in `site/` must be made executable. */
  readonly files: Record<string, string>;
}

/** The wrapper, by path below the configuration folder. Its files must be made executable. */
export function wrapperFiles(): [string, string][] {
  const folder = packagePath("userdata", "jobs");
  const readers = KINDS.flatMap((kind) => {
    const reader = DEFINITIONS[kind].indexReader;
    return reader ? packagePath("src", "mirror", "kinds", kind, `${reader}.py`) : [];
  });
  const own = readdirSync(folder).filter((name) => name.endsWith(".py"));
  return [...own.sort().map((name) => `${folder}/${name}`), ...readers].flatMap((path) => {
    const [name, text] = [basename(path), readFileSync(path, "utf8")];
    // The wrapper tells by its own name what it is asked to do.
    const names = name === "wrapper.py" ? ["job", "hook", "docker"] : [name];
    return names.map((each): [string, string] => [`bin/${each}`, text]);
  });
}

/** What a worker, counted from 1, needs besides the wrapper to sync its mirrors. */
export function renderJobs(stage: Stage, worker: number, { packageBucket, paths = PATHS }: JobOptions): Jobs {
  const jobs = mirrorsOfWorker(stage, worker).map((mirror) =>
    renderJob(mirror, { stage, packageBucket, paths }),
  );
  return {
    tables: jobs.map((job) => job.table),
    files: Object.fromEntries(jobs.flatMap((job) => Object.entries(job.files))),
  };
}

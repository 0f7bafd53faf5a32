import type { Position, Problem } from "../../../support/errors";
import type { Secret } from "../../site/schema/secret";
import { label } from "./label";
import type { TomlValue } from "./toml";
import type { Job, Settings, WorkerConf } from "./worker-conf";

/** A mirror's settings in the site file's own spelling. */
export type Entry = Record<string, unknown>;

/** A secret that the user has to create. */
export interface NeededSecret {
  readonly ssm: string;
  readonly holds: string;
  readonly at: Position;
}

/** A job that is being converted to a mirror. It collects the warnings and the secrets to create. */
export class MirrorDraft {
  readonly secrets: NeededSecret[] = [];
  readonly given: Settings;

  constructor(
    readonly name: string,
    readonly job: Job,
    readonly conf: WorkerConf,
    private readonly warnings: Problem[],
  ) {
    this.given = job.values;
  }

  warn(key: string, message: string, fix?: string): void {
    this.warnings.push({ message: `${label(this.name)}: ${message}`, fix, at: this.at(key) });
  }

  /** A reference that stands in for the value of `key`. */
  secret(key: string, id: string, holds: string): Secret {
    const ssm = `/mirrorform/${this.name}/${id.replace(/[^\w.-]/g, "_")}`;
    this.secrets.push({ ssm, holds, at: this.at(key) });
    return { ssm };
  }

  /** Where the mirror sets `key`, or else where the worker does. */
  private at(key: string): Position {
    const sources: Record<string, TomlValue | undefined> = {
      ...this.conf.global.sources,
      docker_volumes: this.conf.docker.sources.volumes,
      docker_options: this.conf.docker.sources.options,
      ...this.job.sources,
    };
    return sources[key]?.at ?? this.job.at;
  }
}

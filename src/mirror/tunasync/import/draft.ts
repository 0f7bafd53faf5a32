import type { Position, Problem } from "../../../support/errors";
import type { Secret } from "../../site/schema/secret";
import { label } from "./label";
import { positionOf, type Source } from "./tables";
import type { Job, Settings, WorkerConf } from "./worker-conf";

/** A mirror's settings in the site file's own spelling. */
export type Entry = Record<string, unknown>;

/** A secret that the user has to create. */
export interface NeededSecret {
  readonly ssm: string;
  readonly holds: string;
  readonly at: Position;
}

/** One job on its way to a mirror, with what there is to say about it. */
export class Draft {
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
    const sources: Record<string, Source | undefined> = {
      ...this.conf.global.sources,
      docker_volumes: this.conf.docker.sources.volumes,
      docker_options: this.conf.docker.sources.options,
      ...this.job.sources,
    };
    const source = sources[key];
    return source ? positionOf(source) : this.job.at;
  }
}

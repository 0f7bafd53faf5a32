import { readFileSync } from "node:fs";
import { stringify } from "yaml";
import { packagePath } from "../../support/package";
import type { Stage } from "../site/model";
import { agentConfig } from "./agent";
import { BOOT_HOOK, PATHS, PORTS, type USERS } from "./layout";
import { CODE, MANIFEST } from "./manifest";
import { render } from "./template";

/** The names and ids of the AWS resources that a host uses. Values are copied verbatim, so they may be placeholders. */
export interface Wiring {
  /** The name of the Auto Scaling group. */
  readonly group: string;
  readonly configBucket: string;
  /** Ends in a slash. */
  readonly configPrefix: string;
  readonly logGroup: string;
  readonly fileSystemId: string;
  /** Changes with the host's `readAtStart`. It goes into the user data, so that such a change replaces the instances. */
  readonly revision: string;
}

/** A file of a host's configuration, or the part of it that comes before some text. */
interface Excerpt {
  readonly file: string;
  readonly before?: string;
}

export interface Host {
  readonly role: "manager" | "worker" | "server";
  /** The same whatever the mirrors, since a change replaces the group's instances. */
  readonly userData: string;
  /** Path under `configPrefix` -> content. */
  readonly config: Record<string, string>;
  /** What of `config` a running host never reads again. */
  readonly readAtStart: readonly Excerpt[];
  /** Path in the zip of its programs -> content. The same for every stage. */
  readonly code: Record<string, string>;
}

/** Seconds between the runs of each task, which is a service in `systemd/` with a timer. */
const TASKS = { configure: 30, register: 15, status: 60, requests: 15 } as const;

/** What differs between the manager, a worker and a server. */
interface Role {
  /** Selects the role's templates in `boot/`, `configure/` and `systemd/`. */
  readonly name: Host["role"];
  readonly user: (typeof USERS)[keyof typeof USERS];
  readonly packages: readonly string[];
  /** Besides `configure`, which every host has. */
  readonly tasks: readonly (keyof typeof TASKS)[];
  /** Python modules of `userdata/lib/`. They travel with the configuration, since user data holds only 16 KB. */
  readonly programs: readonly string[];
  readonly mounts: readonly { path: string; accessPointId: string; mode: "ro" | "rw" }[];
  /** Further values for the role's templates. */
  readonly view: object;
  readonly config: Record<string, string>;
  readonly readAtStart: readonly Excerpt[];
  /** Besides `programs`. */
  readonly code?: Record<string, string>;
}

const COMMON_PACKAGES = ["amazon-cloudwatch-agent", "amazon-efs-utils", "logrotate"];

const AGENT_CONFIG = "cloudwatch-agent.json";

const program = (name: string): string => readFileSync(packagePath("userdata", `lib/${name}.py`), "utf8");

export function renderHost(stage: Stage, wiring: Wiring, role: Role): Host {
  const unit = `mirrorform-${role.name}.service`;
  const tasks = ["configure" as const, ...role.tasks];
  const view = {
    ...wiring,
    ...role.view,
    region: stage.region,
    hook: BOOT_HOOK,
    paths: PATHS,
    ports: PORTS,
    unit,
    manifest: MANIFEST,
    code: CODE,
    timers: tasks.map((task) => `mirrorform-${task}.timer`),
    user: role.user,
    packages: [...COMMON_PACKAGES, ...role.packages],
    mounts: role.mounts,
  };
  const file = (path: string, template: string, permissions = "0644"): object => ({
    path,
    permissions,
    content: render(template, view),
  });
  const files = [
    file(PATHS.configure, `configure/${role.name}.sh`, "0755"),
    file(`/etc/systemd/system/${unit}`, `systemd/${role.name}.service`),
    file("/etc/systemd/system/mirrorform-start.service", "systemd/start.service"),
    ...tasks.flatMap((task) => [
      file(`/etc/systemd/system/mirrorform-${task}.service`, `systemd/${task}.service`),
      {
        path: `/etc/systemd/system/mirrorform-${task}.timer`,
        content: render("systemd/task.timer", { seconds: TASKS[task] }),
      },
    ]),
    file("/etc/logrotate.d/mirrorform", "logrotate.conf"),
  ];
  return {
    role: role.name,
    userData: render("multipart.txt", {
      revision: wiring.revision,
      cloudConfig: stringify({ write_files: files }, { lineWidth: 0, blockQuote: "literal", version: "1.1" }),
      boot: render(`boot/${role.name}.sh`, view),
    }),
    config: {
      ...role.config,
      [AGENT_CONFIG]: agentConfig(wiring.group, wiring.logGroup, role.name === "worker"),
    },
    readAtStart: [{ file: AGENT_CONFIG }, ...role.readAtStart],
    code: {
      "__main__.py": program("manifest"),
      ...Object.fromEntries(role.programs.map((name) => [`lib/${name}.py`, program(name)])),
      ...role.code,
    },
  };
}

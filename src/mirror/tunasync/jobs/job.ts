import { posix } from "node:path";
import { jsonText } from "../../../support/json-text";
import { ARCHITECTURES } from "../../kinds/common/selection";
import { syncRules } from "../../kinds/syncing";
import { retentionOf } from "../../site/schema/selection";
import type { Mirror, Secret, Stage } from "../../site/model";
import { acceptCommand } from "../../status/loss";
import { commandLine, commandWords } from "./shell-quoting";

export type JobPaths = Readonly<Record<"config" | "mirrors" | "tools", string>>;
export type Table = Record<string, unknown>;
type Texts = Record<string, string>;

interface Context {
  readonly stage: Stage;
  readonly packageBucket: string;
  readonly paths: JobPaths;
  /** Replace those of a worker's wrapper, for a run somewhere else. */
  readonly settings?: Table;
}

/** What one group of a mirror's settings adds to its job. */
interface Part {
  readonly table?: Table;
  /** For the wrapper; userdata/jobs/settings.py describes each. */
  readonly settings?: Table;
  readonly files?: Texts;
  /** Paths of the host that a container must be able to read. */
  readonly reads?: readonly string[];
}

const MEBIBYTE = 2 ** 20;
/** An upstream's own sync mostly ends within this, and our next turn may be hours away. */
const BUSY_SECONDS = 900;

/** Holds a folder for each mirror, in which its guard reports a loss and the manager's host accepts one. */
export const recordsFolder = ({ tools }: JobPaths): string => `${tools}/guard`;

/** What is remembered of a tree: `records` is shared with the manager's host, and `state` is the sync's own. */
export function syncFolders(
  { name }: Pick<Mirror, "name">,
  paths: JobPaths,
): Record<"records" | "state", string> {
  return {
    records: `${recordsFolder(paths)}/${name}`,
    // Beside the trees, so that files move between the two without a copy, and nginx serves none.
    state: `${paths.mirrors}/.mirrorform/state/${name}`,
  };
}

const lines = (items: readonly string[]): string => items.map((item) => `${item}\n`).join("");
const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : value !== undefined);

function command(mirror: Mirror, context: Context): Part {
  const words = commandWords(mirror.command ?? "", mirror, context.paths.config);
  return {
    table: {
      command: commandLine([`${context.paths.config}/bin/job`, ...words]),
      fail_on_match: mirror.failOnMatch,
      size_pattern: mirror.sizePattern,
    },
  };
}

function rsync(mirror: Mirror, context: Context): Part {
  const { rsync: given } = mirror;
  const knownHosts = `jobs/${mirror.name}.known_hosts`;
  const knownHostsPath = `${context.paths.config}/${knownHosts}`;
  const overSsh = given.sshKey !== undefined || given.knownHosts.length > 0;
  return {
    table: {
      command: `${context.paths.config}/bin/job`,
      rsync_options: given.options,
      rsync_override: given.override,
      ...(given.timeout === 0 ? { rsync_no_timeout: true } : { rsync_timeout: given.timeout }),
      ...(given.ip && { [`use_ip${given.ip}`]: true }),
      username: given.username,
    },
    settings: {
      rsync: true,
      ...(overSsh && { ssh_key: given.sshKey, known_hosts: knownHostsPath }),
    },
    ...(overSsh && { files: { [knownHosts]: lines(given.knownHosts) }, reads: [knownHostsPath] }),
  };
}

function content(mirror: Mirror): Part {
  const kept = retentionOf(mirror);
  const { releases, architectures } = mirror.only;
  return {
    settings: {
      ...syncRules(mirror.kind),
      fallbacks: mirror.upstreams.slice(1),
      busy_seconds: BUSY_SECONDS,
      // Sorted, since the sync takes any difference for a new selection.
      only: merge({ releases: releases.toSorted(), architectures: architectures.toSorted() }, []),
      architectures: ARCHITECTURES.map((names) => names.join(" ")),
      keep_seconds: kept === Infinity ? undefined : kept,
    },
  };
}

function excludes(mirror: Mirror, { paths }: Context): Part {
  const { name, exclude, excludeFile, shipped } = mirror;
  const onHost = excludeFile?.startsWith("/") ? excludeFile : undefined;
  const fromSite = excludeFile && !onHost ? shipped[posix.normalize(excludeFile)] : "";
  if (fromSite === undefined) throw new Error(`The exclude file of ${name} was not loaded.`);
  // In a file, a line that starts with # or ; would be a comment.
  const text = lines(exclude.map((pattern) => pattern.replace(/^[#;]/, "- $&"))) + fromSite;
  const file = `jobs/${name}.exclude`;
  const first = text === "" ? onHost : `${paths.config}/${file}`;
  const second = text === "" ? undefined : onHost;
  return {
    table: { exclude_file: first },
    settings: { second_exclude_file: second },
    files: text === "" ? {} : { [file]: text },
    reads: second ? [second] : [],
  };
}

function guard(mirror: Mirror, { stage, packageBucket, paths }: Context): Part {
  const { name, store, env } = mirror;
  return {
    settings: {
      tree: `${paths.mirrors}/${name}`,
      ...syncFolders(mirror, paths),
      accept_command: acceptCommand(name, stage.name),
      resume_command: `mirrorform sync ${name} --stage ${stage.name} --resume`,
      ...(env.MIRRORFORM_ALLOW_EMPTY === "1" && { allow_data_loss: true }),
      ...(store === "s3" && { bucket: packageBucket, prefix: `${name}/` }),
    },
  };
}

function limits({ attempts, timeout, successCodes, memory }: Mirror): Part {
  // Docker refuses less than 6 MiB.
  const bytes = memory && Math.max(Math.round(memory), 6 * MEBIBYTE);
  return {
    table: {
      retry: attempts,
      timeout,
      success_exit_codes: successCodes,
      memory_limit: bytes && (bytes % MEBIBYTE === 0 ? `${bytes / MEBIBYTE}M` : String(bytes)),
    },
    settings: {
      memory: bytes,
      success_codes: successCodes,
    },
  };
}

function hooks(mirror: Mirror, context: Context): Part {
  const wrap = (hook: string): string =>
    commandLine([`${context.paths.config}/bin/hook`, ...commandWords(hook, mirror, context.paths.config)]);
  // tunasync runs the last hook first.
  return {
    table: {
      exec_on_success: mirror.onSuccess.map(wrap).reverse(),
      exec_on_failure: mirror.onFailure.map(wrap).reverse(),
    },
  };
}

function siteFiles({ shipped }: Mirror, { paths }: Context): Part {
  const files = Object.entries(shipped).map(([path, text]): [string, string] => [`site/${path}`, text]);
  return files.length > 0 ? { files: Object.fromEntries(files), reads: [`${paths.config}/site`] } : {};
}

function environment(mirror: Mirror, { stage, packageBucket, paths }: Context): Part {
  const given = Object.entries<string | Secret>({
    ...(mirror.store === "s3" && {
      MIRRORFORM_S3_BUCKET: packageBucket,
      MIRRORFORM_S3_PREFIX: `${mirror.name}/`,
      AWS_REGION: stage.region,
      AWS_DEFAULT_REGION: stage.region,
    }),
    ...(Object.keys(mirror.shipped).length > 0 && { MIRRORFORM_FILES: `${paths.config}/site` }),
    ...mirror.env,
    ...(mirror.rsync.password && { RSYNC_PASSWORD: mirror.rsync.password }),
    MIRRORFORM_JOB: mirror.name,
  });
  const plain = given.filter(([, value]) => typeof value === "string");
  return {
    table: { env: Object.fromEntries(plain) },
    settings: {
      variables: plain.map(([name]) => name),
      secrets: Object.fromEntries(given.filter(([, value]) => typeof value !== "string")),
    },
  };
}

function container({ image, container: given, store }: Mirror, reads: readonly string[]): Part {
  if (image === undefined) return {};
  // The instance's credentials are one hop away only on its own network. There they also renew during a long sync.
  const hostNetwork = store === "s3" && !given.options.some((option) => /^--net(work)?(=|$)/.test(option));
  return {
    table: {
      docker_image: image,
      docker_volumes: [...reads.map((path) => `${path}:${path}:ro`), ...given.volumes],
      docker_options: [...(hostNetwork ? ["--network=host"] : []), ...given.options],
    },
    settings: { image },
  };
}

function merge(start: Table, additions: (Table | undefined)[]): Table {
  const entries = [start, ...additions].flatMap((each) => Object.entries(each ?? {}));
  return Object.fromEntries(entries.filter(([, value]) => isSet(value)));
}

/** A mirror's `[[mirrors]]` table, and the files that it names. */
export function renderJob(mirror: Mirror, context: Context): { table: Table; files: Texts } {
  const { name, method, upstream, every, primary } = mirror;
  const { stage, paths } = context;
  const provider = method === "command" ? [command] : [rsync, content, excludes];
  const own = [...provider, guard, limits, hooks, siteFiles, environment].map((part) =>
    part(mirror, context),
  );
  const reads = own.flatMap((part) => part.reads ?? []);
  const parts = [...own, container(mirror, reads)];
  const table = merge(
    {
      name,
      provider: method === "command" ? method : "rsync",
      upstream,
      interval: every / 60,
      role: primary ? undefined : "slave",
    },
    parts.map((part) => part.table),
  );
  const settings = merge(
    {
      region: stage.region,
      mounts: [paths.mirrors, paths.tools],
      lock: `${paths.tools}/locks/trees/${name}`,
    },
    [...parts.map((part) => part.settings), context.settings],
  );
  const files = Object.fromEntries(parts.flatMap((part) => Object.entries(part.files ?? {})));
  return { table, files: { ...files, [`jobs/${name}.json`]: jsonText(settings) } };
}

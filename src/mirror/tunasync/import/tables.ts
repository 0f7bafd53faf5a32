import * as z from "zod";
import { type Problem, UserError } from "../../../support/errors";
import { didYouMean } from "../../../support/suggest";
import { LIMITS } from "../../site/limits";
import { label } from "./label";
import type { TomlValue } from "./toml";

const line = z.string().max(LIMITS.valueLength);
const text = line.describe(`a string of up to ${LIMITS.valueLength} characters`);
const texts = z.array(line).describe("an array of strings");
const integer = z.int().describe("a whole number");
const integers = z.array(z.int()).describe("an array of whole numbers");
const flag = z.boolean().describe("true or false");
const table = z.record(z.string(), z.unknown()).describe("a table");
const mirrors = z.array(table).describe("an array of tables, each headed [[mirrors]]");

const shared = {
  name: text,
  log_dir: text,
  mirror_dir: text,
  interval: integer,
  retry: integer,
  timeout: integer,
  rsync_options: texts,
  exec_on_success: texts,
  exec_on_failure: texts,
};

/** The keys of tunasync 0.9.3 and 0.10.0. */
export const TABLES = {
  root: {
    global: table,
    manager: table,
    server: table,
    cgroup: table,
    zfs: table,
    btrfs_snapshot: table,
    docker: table,
    include: table,
    mirrors,
  },
  included: { mirrors },
  global: {
    ...shared,
    concurrent: integer,
    dangerous_global_success_exit_codes: integers,
    dangerous_global_rsync_success_exit_codes: integers,
  },
  cgroup: { enable: flag, base_path: text, group: text, subsystem: text },
  zfs: { enable: flag, zpool: text },
  btrfs_snapshot: { enable: flag, snapshot_path: text },
  docker: { enable: flag, volumes: texts, options: texts },
  include: { include_mirrors: text },
  mirror: {
    ...shared,
    provider: z.enum(["rsync", "two-stage-rsync", "command"]).describe("rsync, two-stage-rsync or command"),
    upstream: text,
    mirror_subdir: text,
    env: z.record(z.string(), line).describe("a table of strings"),
    role: text,
    exec_on_success_extra: texts,
    exec_on_failure_extra: texts,
    success_exit_codes: integers,
    rsync_success_exit_codes: integers,
    command: text,
    fail_on_match: text,
    size_pattern: text,
    use_ipv6: flag,
    use_ipv4: flag,
    exclude_file: text,
    username: text,
    password: text,
    rsync_no_timeout: flag,
    rsync_timeout: integer,
    rsync_override: texts,
    rsync_override_only: flag,
    stage1_profile: text,
    memory_limit: z
      .union([z.int(), z.string().regex(/^\d{1,15}(\.\d{1,15})? ?[kmgtp]?i?b?$/i)])
      .describe('a size such as "256M"'),
    docker_image: text,
    docker_volumes: texts,
    docker_options: texts,
    snapshot_path: text,
    mirrors,
  },
};

type Shape = Record<string, z.ZodType>;
export type Values<S extends Shape> = { [K in keyof S]?: z.infer<S[K]> };

export interface Table<S extends Shape> {
  readonly values: Values<S>;
  /** By key in lower case, whatever its spelling in the file. */
  readonly sources: Partial<Record<keyof S, TomlValue>>;
}

/** Reads a table as tunasync does: keys match in any case, unknown ones are ignored, and a wrong type is fatal. */
export function readTable<S extends Shape>(
  shape: S,
  from: TomlValue | undefined,
  warnings: Problem[],
): Table<S> {
  const values: Record<string, unknown> = {};
  const sources: Record<string, TomlValue> = {};
  for (const [written, source] of from?.children ?? []) {
    const key = written.toLowerCase();
    const { value, at } = source;
    const type = Object.hasOwn(shape, key) ? shape[key] : undefined;
    if (!type) {
      const message = `tunasync ignores the key ${label(written)} here, so it is left out.`;
      warnings.push({ message, fix: didYouMean(key, Object.keys(shape)), at });
    } else if (key in values) {
      const message = `${key} is spelled in two ways, and tunasync would pick one by chance.`;
      throw new UserError("invalid-file", { message, fix: "Use one spelling.", at });
    } else if (type.safeParse(value).success) {
      [values[key], sources[key]] = [value, source];
    } else {
      throw new UserError("invalid-file", {
        message: `The value of ${key} is not valid.`,
        fix: `Write ${type.description}.`,
        at,
      });
    }
  }
  return { values, sources } as Table<S>;
}

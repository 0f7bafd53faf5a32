import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";
import type * as tsx from "tsx/cjs/api";
import type { ErrorCode } from "../../support/error-codes";
import { UserError } from "../../support/errors";
import { isObject } from "../../support/objects";
import { isText } from "../plan/values";
import type { Mutator, PolicyFile, Rule } from "./model";

interface Plugin {
  readonly rules: readonly Rule[];
  readonly mutators: readonly Mutator[];
}

const loaded = new WeakMap<PolicyFile, Plugin>();

const isRule = (rule: unknown): rule is Rule =>
  isObject(rule) &&
  isText(rule.name) &&
  typeof rule.check === "function" &&
  (rule.level === undefined || rule.level === "error" || rule.level === "warning");

/** Loads a user's rules and mutators. What they throw is reported at the line that names the file. */
export function loadPlugin(file: PolicyFile): Plugin {
  const plugin = loaded.get(file) ?? read(file);
  loaded.set(file, plugin);
  return plugin;
}

function read({ path, at }: PolicyFile): Plugin {
  const refuse = (code: ErrorCode, complaint: string, fix?: string): never => {
    throw new UserError(code, { message: `${basename(path)} ${complaint}`, fix, at });
  };
  const guarded = <T>(what: string, work: () => T): T => {
    try {
      const result = work();
      if (!(result instanceof Promise)) return result;
      result.catch(() => undefined);
    } catch (error) {
      return refuse("app", `failed ${what}: ${error instanceof Error ? error.message : String(error)}`);
    }
    return refuse("app", `returned a promise ${what}.`, "Rules and mutators are synchronous.");
  };

  if (!existsSync(path))
    refuse("invalid-file", "does not exist.", "Give its path from the file that names it.");
  const loader = createRequire(__filename)("tsx/cjs/api") as typeof tsx;
  const { rules = [], mutators = [] } = guarded(
    "to load",
    () => loader.require(path, __filename) as Record<string, unknown>,
  );
  if (!Array.isArray(rules) || !rules.every(isRule))
    return refuse("invalid-file", "exports rules of the wrong shape.", "Export a list of { name, check }.");
  if (!Array.isArray(mutators) || !mutators.every((each): each is Mutator => typeof each === "function"))
    return refuse("invalid-file", "exports mutators of the wrong shape.", "Export a list of functions.");
  if (rules.length + mutators.length === 0)
    refuse("invalid-file", "exports no rules and no mutators.", "Export either, by name.");

  return {
    rules: rules.map((rule) => ({
      ...rule,
      check: (resource, context) =>
        guarded(`in ${rule.name}, on ${resource.address}`, () => rule.check(resource, context)),
    })),
    mutators: mutators.map(
      (mutate) => (resource, stage) => guarded(`on ${resource.address}`, () => mutate(resource, stage)),
    ),
  };
}

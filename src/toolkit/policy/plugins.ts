import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";
import type * as tsx from "tsx/cjs/api";
import { UserError } from "../../support/errors";
import type { PolicyFile } from "../../mirror/site/policy";
import type { Mutator, Rule } from "./model";
import { isRecord, isText } from "../plan/values";

export interface Plugin {
  readonly rules: readonly Rule[];
  readonly mutators: readonly Mutator[];
}

const loaded = new WeakMap<PolicyFile, Plugin>();

const isRule = (rule: unknown): rule is Rule =>
  isRecord(rule) &&
  isText(rule.name) &&
  typeof rule.check === "function" &&
  (rule.level === undefined || rule.level === "error" || rule.level === "warning");

/** Runs a site's own code. What that throws is reported at the line that names the file. */
export function loadPlugin(file: PolicyFile): Plugin {
  const plugin = loaded.get(file) ?? read(file);
  loaded.set(file, plugin);
  return plugin;
}

function read({ path, at }: PolicyFile): Plugin {
  const refuse = (complaint: string, fix?: string): never => {
    throw new UserError({ message: `${basename(path)} ${complaint}`, fix, at });
  };
  const guarded = <T>(what: string, work: () => T): T => {
    try {
      const result = work();
      if (!(result instanceof Promise)) return result;
      result.catch(() => undefined);
    } catch (error) {
      return refuse(`failed ${what}: ${error instanceof Error ? error.message : String(error)}`);
    }
    return refuse(`returned a promise ${what}.`, "Rules and mutators are synchronous.");
  };

  if (!existsSync(path)) refuse("does not exist.", "Give its path from the site file.");
  const loader = createRequire(__filename)("tsx/cjs/api") as typeof tsx;
  const { rules = [], mutators = [] } = guarded(
    "to load",
    () => loader.require(path, __filename) as Record<string, unknown>,
  );
  if (!Array.isArray(rules) || !rules.every(isRule))
    return refuse("exports rules of the wrong shape.", "Export a list of { name, check }.");
  if (!Array.isArray(mutators) || !mutators.every((each): each is Mutator => typeof each === "function"))
    return refuse("exports mutators of the wrong shape.", "Export a list of functions.");
  if (rules.length + mutators.length === 0)
    refuse("exports no rules and no mutators.", "Export either, by name.");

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

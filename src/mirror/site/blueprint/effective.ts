import * as z from "zod";
import type { Position } from "../../../support/errors";
import { isCredential } from "../checks/credentials";
import { foreignKeys, isWrittenOnDemand, layMirror } from "../resolve/sort";
import type { Stage } from "../model";
import { redactNamed, REMOVED } from "../../../support/secrets/redact";
import { mirror } from "../schema/mirror";
import { settings } from "../schema/stage";
import { isSecretArgument, isSecretVariable, isValueOf } from "../../../support/secrets/names";
import {
  entries,
  find,
  isList,
  isMapping,
  keyPosition,
  override,
  toData,
  type Tree,
  without,
} from "../yaml/tree";
import { itemsOf, settingsOf, stagesOfApp } from "../sections";
import { inputSchema } from "../schema/validate";
import { ADDITIVE } from "./merge";

const CATALOGUE: Position = { file: "catalogue" };

/** One value of the effective site, spelt as in a site file. */
export interface Setting {
  /** Such as `mirrors.debian.every`, or `policy.waivers[0]` in a list to which each file adds. */
  readonly key: string;
  readonly value: unknown;
  readonly origin: "file" | "catalogue" | "default";
  readonly file?: string;
  readonly line?: number;
}

/** All the values of one stage. `resolved` adds the defaults that follow from other values. */
export function effectiveStage(root: Tree, name: string, resolved?: Stage): Setting[] {
  const defined = entries(find(root, ["mirrors"]));
  const chosen = find(root, ["stages", name, "mirrors"]);
  const mirrors = [...(isMapping(chosen) ? chosen.value : defined)].sort(([a], [b]) => (a < b ? -1 : 1));
  return [
    ...walk("name", find(root, ["name"])),
    ...mirrors.flatMap(([key, own]) => {
      const derived = resolved?.mirrors.find((each) => each.name === key);
      const tree = layMirror(key, defined.get(key) ?? own, own, CATALOGUE);
      const foreign = foreignKeys(isWrittenOnDemand(key, tree)).map((each) => `mirrors.${key}.${each}.`);
      return walk(`mirrors.${key}`, tree, mirror, derived).filter(
        (setting) => !foreign.some((start) => `${setting.key}.`.startsWith(start)),
      );
    }),
    ...walk("", settingsOf(root, name), settings, resolved),
    ...[...entries(find(root, ["apps"]))].flatMap(([key, app]) => walk(`apps.${key}`, appIn(app, name))),
  ];
}

function appIn(app: Tree, stage: string): Tree | undefined {
  const own = stagesOfApp(app, [stage]).get(stage);
  return own && override(without(app, ["stages"]), own);
}

function walk(key: string, tree: Tree | undefined, schema?: z.core.$ZodType, resolved?: unknown): Setting[] {
  const input = schema && inputSchema(schema);
  const shape: z.core.$ZodShape | undefined = input instanceof z.ZodObject ? input.shape : undefined;
  const fallback: unknown = schema instanceof z.ZodPrefault ? schema.def.defaultValue : undefined;
  const isGiven = tree !== undefined && tree.value !== null;
  if (isMapping(tree) || (!isGiven && shape && fallback !== undefined)) {
    const keys = new Set([...Object.keys(shape ?? {}), ...entries(tree).keys()]);
    const within = (resolved ?? {}) as Record<string, unknown>;
    return [...keys].flatMap((child) =>
      walk(key ? `${key}.${child}` : child, find(tree, [child]), shape?.[child], within[child]),
    );
  }
  if (!isGiven) {
    const derived =
      typeof resolved === "string" || typeof resolved === "number" ? String(resolved) : undefined;
    const value = fallback ?? derived;
    return typeof value === "string" ? [{ key, value, origin: "default" }] : [];
  }
  if (ADDITIVE.some((list) => key === `policy.${list}`))
    return itemsOf(tree).map((item, index) => written(`${key}[${index}]`, item));
  return [written(key, tree)];
}

function written(key: string, tree: Tree): Setting {
  const value = toData(tree);
  if (tree.at === CATALOGUE) return { key, value, origin: "catalogue" };
  // A block list starts on the line after its key.
  const { file, line } = isList(tree) && tree.keyAt?.file === tree.at.file ? keyPosition(tree) : tree.at;
  return { key, value, origin: "file", file, line };
}

/** Hides what may be a secret. The site file refuses those, but a blueprint's old or overridden value may hold one. */
export function masked(setting: Setting): Setting {
  if (/\.(description|title)$/.test(setting.key)) return setting;
  const [, section, name = ""] = /\.(env|inputs|providers)\.(.+)$/.exec(setting.key) ?? [];
  const isSecret = section === "env" ? isSecretVariable : isCredential;
  function mask(this: unknown, index: string, value: unknown): unknown {
    if (typeof value !== "string") return value;
    const before = Array.isArray(this) ? String(this[Number(index) - 1]) : undefined;
    const isHidden =
      (section && isSecret(name, value)) || (isValueOf(value, before) && isSecretArgument(value, before));
    return isHidden ? REMOVED : redactNamed(value);
  }
  return { ...setting, value: JSON.parse(JSON.stringify(setting.value, mask)) as unknown };
}

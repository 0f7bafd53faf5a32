import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../support/objects";
import { matchesStars } from "../../support/wildcard";
import { hasTags, unescapeTags } from "../hcl/language";
import { referencesIn } from "../hcl/syntax/references";
import { isUnknown, type Resource, type StackPlan, type Value, type Values } from "../plan/model";
import { isText, leaves, sourceOf } from "../plan/values";
import { STACK_FILE } from "../terraform/manifest";
import { withoutKeys } from "../terraform/references";
import type { Draft, Selector } from "./model";

const LOCAL = /^\$\{(?:local\.([\w-]+)|base64encode\(local\.([\w-]+)\))\}$/;

const children = (value: unknown): [string, unknown][] =>
  isObject(value) ? Object.entries(value).filter(([key]) => key !== "//") : [];

/** The resources, data sources, module calls, providers and outputs of a stack's JSON, not copied. */
export function blocksOf(stack: string, config: unknown): Draft[] {
  const sections = new Map(children(config));
  const block = (type: string, name: string, body: unknown): Draft[] =>
    [body].flat().flatMap((values: unknown) => {
      if (!isObject(values)) return [];
      const alias = type === "provider" && isText(values.alias) ? `.${values.alias}` : "";
      return { stack, address: `${type}.${name}${alias}`, type, values };
    });
  const named = (type: string, bodies: unknown): Draft[] =>
    children(bodies).flatMap(([name, body]) => block(type, name, body));
  return [
    ...children(sections.get("resource")).flatMap(([type, bodies]) => named(type, bodies)),
    ...children(sections.get("data")).flatMap(([type, bodies]) => named(`data.${type}`, bodies)),
    ...["module", "provider", "output"].flatMap((type) => named(type, sections.get(type))),
  ];
}

/** A stack's JSON as rules see it. Any text with an expression is `Unknown`, and keeps its `source`. */
export function fromConfig(stack: string, config: unknown): Resource[] {
  const locals = new Map(children(isObject(config) && config.locals));

  const readText = (text: string, seen: readonly string[]): Value => {
    if (!hasTags(text)) return unescapeTags(text);
    const [, plain, encoded] = LOCAL.exec(text) ?? [];
    const name = plain ?? encoded;
    if (name === undefined || !locals.has(name) || seen.includes(name))
      return { $unknown: true, source: text };
    const value = read(locals.get(name), [...seen, name]);
    return encoded && isText(value) ? Buffer.from(value).toString("base64") : value;
  };
  const read = (value: unknown, seen: readonly string[]): Value => {
    if (isText(value)) return readText(value, seen);
    if (Array.isArray(value)) return value.map((item) => read(item, seen));
    if (!isObject(value)) return value as Value;
    return Object.fromEntries([
      ...children(value).map(([key, item]) => [key, read(item, seen)]),
      ...children(value.dynamic).map(([key]) => [key, { $unknown: true }]),
    ]) as Values;
  };

  const localBlocks = [...locals].map(([name, value]) => ({
    stack,
    address: `local.${name}`,
    type: "local",
    values: { value },
  }));
  return [...blocksOf(stack, config), ...localBlocks]
    .filter(({ values }) => !("count" in values) || values.count !== 0)
    .map((block) => {
      const values = read(block.values, []) as Values;
      const references = leaves(values)
        .flatMap(([, leaf]) => (isUnknown(leaf) ? referencesIn(sourceOf(leaf)) : []))
        .map(({ address }) => address)
        .filter((address) => /^(data\.)?aws_/.test(address));
      return { ...block, values, references: [...new Set(references)] };
    });
}

/** `fromConfig` for a stack's synthesized folder. */
export function fromFolder({ name, folder }: { readonly name: string; readonly folder: string }): Resource[] {
  return fromConfig(name, JSON.parse(readFileSync(join(folder, STACK_FILE), "utf8")));
}

/**
 * Attributes that echo what other resources manage. A plan shows their old value even as it mends that other
 * resource, so judging them would refuse the plan that fixes them.
 */
const ECHOES: Record<string, readonly string[] | undefined> = {
  aws_iam_role: ["inline_policy", "managed_policy_arns"],
  aws_s3_bucket: ["policy", "acl"],
  aws_security_group: ["ingress", "egress"],
  aws_sns_topic: ["policy"],
  aws_sqs_queue: ["policy"],
};

/** What a stack will hold after its plan is applied, modules included. */
export function fromPlan({ name, resources }: StackPlan): Resource[] {
  return resources.flatMap(({ address, mode, type, action, before, after, references }) => {
    if (!after || action === "forget") return [];
    const isEcho = (key: string): boolean =>
      ECHOES[type]?.includes(key) === true &&
      action !== "replace" &&
      isDeepStrictEqual(before?.[key], after[key]);
    const values = structuredClone(Object.fromEntries(Object.entries(after).filter(([key]) => !isEcho(key))));
    return {
      stack: name,
      address,
      type: mode === "data" ? `data.${type}` : type,
      values,
      references: [...references],
    };
  });
}

/** Whether a selector takes a resource. An address without instance keys takes every instance. */
export function selects(
  selector: Selector,
  { stack, address }: Pick<Resource, "stack" | "address">,
): boolean {
  return (
    matchesStars(selector.stack, stack) &&
    [address, withoutKeys(address)].some((each) => matchesStars(selector.resource, each))
  );
}

export function deepFreeze<T>(value: T): T {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

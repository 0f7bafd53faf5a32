import { UserError } from "../../support/errors";
import { isObject } from "../../support/objects";
import { quote } from "../../support/secrets/names";
import { isNested } from "../plan/compare";
import type { Draft, PolicyStage, Setter } from "./model";
import { loadPlugin } from "./plugins";
import { blocksOf, deepFreeze, selects } from "./resources";
import { boundaryArn } from "./rules/allowed";

/**
 * Changes a stack's JSON in place: setters, then plugins, then what the policy requires, which neither can undo.
 * `escape` keeps text from being evaluated. Returns the setters that found something to set.
 */
export function mutate(
  name: string,
  config: unknown,
  stage: PolicyStage,
  escape: (text: string) => string,
): Setter[] {
  const { policy } = stage;
  const blocks = blocksOf(name, config);
  const used = policy.set.filter((setter) => {
    const counts = blocks
      .filter((block) => selects(setter, block))
      .map((block) => set(block, setter, escape));
    return counts.some((count) => count > 0);
  });

  for (const mutator of policy.plugins.flatMap((file) => loadPlugin(file).mutators)) {
    const frozen = deepFreeze(structuredClone(stage));
    for (const block of blocks) mutator(Object.freeze(block), frozen);
  }

  const boundary = boundaryArn(stage);
  for (const { type, values } of blocks) {
    if (boundary && type === "aws_iam_role") values.permissions_boundary = boundary;
    // The provider's default tags do the rest, but a resource's own would win over them.
    if (!type.startsWith("aws_") || !isObject(values.tags)) continue;
    for (const [key, value] of Object.entries(policy.tags))
      if (key in values.tags) Object.assign(values.tags, { [key]: escape(value) });
  }
  return used;
}

/** Returns how many values it set. */
function set({ address, values }: Draft, setter: Setter, escape: (text: string) => string): number {
  const refuse = (complaint: string, fix: string): never => {
    throw new UserError("invalid-site", {
      message: `${setter.path} of ${address} ${complaint}.`,
      fix,
      at: setter.at,
    });
  };

  const typed = (text: string, old: unknown): unknown => {
    if (typeof old === "string") return escape(text);
    // Only spellings that Terraform turns back into the same text, should the attribute be a string after all.
    const isNumber = /^-?[\d.]{1,15}$/.test(text) && String(Number(text)) === text;
    const value = isNumber ? Number(text) : /^(true|false)$/.test(text) ? text === "true" : escape(text);
    if (old === undefined || old === null || typeof old === typeof value) return value;
    if (typeof old === "object") return refuse("is a block", "Set the attributes inside it, one by one.");
    return refuse(
      `cannot be ${quote(text)}`,
      typeof old === "number" ? "Write a number." : "Write true or false.",
    );
  };
  const replacement = (old: unknown): unknown => {
    if (Array.isArray(old)) return setter.items.map((item) => typed(item, old[0]));
    if (!Array.isArray(setter.value)) return typed(setter.value, old);
    const takesList = old === undefined || old === null || (typeof old === "string" && old.startsWith("${"));
    return takesList ? setter.value.map(escape) : refuse("is not a list", "Write a single value.");
  };

  const walk = (holder: unknown, [step = "", ...rest]: readonly string[]): number => {
    const isIndex = step.startsWith("[");
    if (Array.isArray(holder) && !isIndex)
      return holder.reduce((n: number, item) => n + walk(item, [step, ...rest]), 0);
    if (Array.isArray(holder) && step === "[*]")
      return holder.reduce((n: number, _, index) => n + walk(holder, [`[${index}]`, ...rest]), 0);
    if (!isNested(holder))
      return refuse("leads through a value that is not a block", "Set that value as a whole.");
    // cdktf writes a block that can stand only once with no list around it.
    if (isIndex && !Array.isArray(holder))
      return /^\[[0*]\]$/.test(step) && rest.length > 0 ? walk(holder, rest) : 0;

    const slots = holder as Record<string, unknown>;
    const key = isIndex ? step.slice(1, -1) : step;
    const old = Object.hasOwn(slots, key) ? slots[key] : undefined;
    if ((isIndex && old === undefined) || key === "__proto__") return 0;
    const value = rest.length > 0 ? (old ?? {}) : replacement(old);
    const count = rest.length > 0 ? walk(value, rest) : 1;
    if (count > 0) slots[key] = value;
    return count;
  };
  return walk(values, setter.path.split(/\.|(?=\[)/));
}

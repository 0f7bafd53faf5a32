import { type Problem, UserError } from "../../support/errors";
import { quote } from "../../support/secrets/names";
import { suggest } from "../../support/suggest";
import type { Finding, Resource, StackPlan, Value } from "../plan/model";
import { get } from "../plan/values";
import type { PolicyStage, Rule, RuleContext } from "./model";
import { loadPlugin } from "./plugins";
import { regoRules, runRego } from "./rego";
import { deepFreeze, fromPlan } from "./resources";
import { BUILT_IN } from "./rules";
import { idleWaivers, waive } from "./waivers";

export interface Verdict {
  readonly findings: readonly Finding[];
  /** About the policy itself. */
  readonly warnings: readonly Problem[];
}

/** A stage with a policy, and what its app adds to that. */
export interface Enforcement {
  readonly stage: PolicyStage;
  /** More rules. One with a built-in rule's name replaces that rule. */
  readonly rules?: readonly Rule[];
  /** Returns the mistakes in other settings that name rules, given the names that exist. */
  readonly checkNames?: (names: readonly string[]) => Problem[];
}

/** Judges the stacks of one stage. With no policy to hold them to, the built-in rules only warn. */
export async function validate(
  stacks: readonly (readonly Resource[])[],
  phase: RuleContext["phase"],
  enforced?: Enforcement,
): Promise<Verdict> {
  const stage = deepFreeze(structuredClone(enforced?.stage));
  const run = (rules: readonly Rule[]): Finding[] =>
    deepFreeze(stacks).flatMap((resources) => runRules(rules, { phase, stage, resources }));
  if (!enforced)
    return { findings: run(BUILT_IN).map((each) => ({ ...each, level: "warning" })), warnings: [] };

  const { policy, site, name, account, region } = enforced.stage;
  const levels = new Map(policy.rules.map(({ rule, level }) => [rule, level]));
  const resources = stacks.flat();
  const found = [
    ...run(rulesOf(enforced).filter((rule) => levels.get(rule.name) !== "off")),
    ...(policy.rego
      ? await runRego(policy.rego, { phase, stage: { site, name, account, region }, resources })
      : []),
  ];
  const today = new Date().toISOString().slice(0, 10);
  const findings = found.flatMap((finding) => {
    const level = levels.get(finding.rule) ?? finding.level;
    return level === "off" ? [] : waive({ ...finding, level }, policy.waivers, today);
  });
  return { findings, warnings: idleWaivers(policy.waivers, findings, resources, phase) };
}

/** Judges a stage's plans, in which rules see inside modules. `isWhole` says that no stack was left out. */
export async function validatePlan(
  plans: readonly StackPlan[],
  isWhole: boolean,
  enforced?: Enforcement,
): Promise<Finding[]> {
  const stacks = plans.map(fromPlan);
  if (stacks.flat().length === 0) return [];
  const { findings, warnings } = await validate(stacks, "plan", enforced);
  // A waiver that seems idle may be meant for a stack that wasn't planned.
  const idle = isWhole && plans.every(({ certainty }) => certainty !== "blocked") ? warnings : [];
  return [
    ...findings,
    ...idle.map(({ message, fix, at }): Finding => {
      const address = [at?.file, at?.line].filter(Boolean).join(":");
      return { rule: "idle-waiver", level: "warning", stack: "", address, message, fix };
    }),
  ];
}

/** Returns all the rules in TypeScript. Throws if the policy names a rule that doesn't exist. */
function rulesOf({ stage: { policy }, rules: own = [], checkNames }: Enforcement): Rule[] {
  const rules = [...new Map([...BUILT_IN, ...own].map((rule) => [rule.name, rule])).values()];
  const problems: Problem[] = [];
  for (const file of policy.plugins) {
    for (const rule of loadPlugin(file).rules) {
      if (rules.some(({ name }) => name === rule.name))
        problems.push({
          message: `Two rules are named ${quote(rule.name)}.`,
          fix: "Rename one.",
          at: file.at,
        });
      rules.push(rule);
    }
  }
  const names = [...rules.map(({ name }) => name), ...(policy.rego ? regoRules(policy.rego) : [])];
  for (const { rule, at } of [...policy.rules, ...policy.waivers])
    if (!names.includes(rule))
      problems.push({ message: `Unknown rule ${quote(rule)}.`, fix: suggest(rule, names), at });
  problems.push(...(checkNames?.(names) ?? []));
  if (problems.length > 0) throw new UserError("invalid-site", problems);
  return rules;
}

function runRules(
  rules: readonly Rule[],
  { phase, stage, resources }: Omit<RuleContext, "get" | "report">,
): Finding[] {
  const findings = new Map<string, Finding>();
  for (const resource of resources) {
    const { stack, address, values } = resource;
    const own = (path: string): Value[] => get(values, path);
    for (const { name, level = "error", check } of rules) {
      const report = (message: string, fix?: string): void => {
        const finding = { rule: name, level, stack, address, message, ...(fix && { fix }) };
        findings.set(`${name} ${address} ${message}`, finding);
      };
      check(resource, { phase, stage, resources, get: own, report });
    }
  }
  return [...findings.values()];
}

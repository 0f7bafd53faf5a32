import { type Problem, UserError } from "../../support/errors";
import type { Finding, Value } from "../plan/model";
import { suggest } from "../../support/suggest";
import type { Stage } from "../../mirror/site/model";
import type { Policy } from "../../mirror/site/policy";
import { LOCKABLE } from "../../mirror/site/schema/policy";
import { quote } from "../../support/secrets/names";
import type { Resource, Rule, RuleContext } from "./model";
import { loadPlugin } from "./plugins";
import { regoRules, runRego } from "./rego";
import { BUILT_IN } from "./rules";
import { deepFreeze, get } from "../plan/values";
import { idleWaivers, waive } from "./waivers";

export interface Verdict {
  readonly findings: readonly Finding[];
  /** About the policy itself. */
  readonly warnings: readonly Problem[];
}

/** Judges the stacks of one stage. With no stage there is no policy to hold them to, so the built-in rules only warn. */
export async function validate(
  stacks: readonly (readonly Resource[])[],
  phase: RuleContext["phase"],
  given?: Stage,
): Promise<Verdict> {
  const stage = deepFreeze(structuredClone(given));
  const run = (rules: readonly Rule[]): Finding[] =>
    deepFreeze(stacks).flatMap((resources) => runRules(rules, { phase, stage, resources }));
  if (!given) return { findings: run(BUILT_IN).map((each) => ({ ...each, level: "warning" })), warnings: [] };

  const { policy, site, name, account, region } = given;
  const levels = new Map(policy.rules.map(({ rule, level }) => [rule, level]));
  const resources = stacks.flat();
  const found = [
    ...run(rulesOf(policy).filter((rule) => levels.get(rule.name) !== "off")),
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

/** The built-in and the plugins' rules, once every name that the policy mentions is known to exist. */
function rulesOf(policy: Policy): Rule[] {
  const rules = [...BUILT_IN];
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
  const lockable = [...LOCKABLE, ...names];
  for (const { name, at } of policy.locked)
    if (!lockable.includes(name))
      problems.push({ message: `${quote(name)} cannot be locked.`, fix: suggest(name, lockable), at });
  if (problems.length > 0) throw new UserError(problems);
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
        findings.set(`${name} ${address} ${message}`, {
          rule: name,
          level,
          stack,
          address,
          message,
          ...(fix && { fix }),
        });
      };
      check(resource, { phase, stage, resources, get: own, report });
    }
  }
  return [...findings.values()];
}

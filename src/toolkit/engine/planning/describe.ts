import type { DataAtRisk, Finding, LeftOut, StackPlan, StagePlan } from "../../plan/model";
import { series } from "../../../support/wording";
import { readChanges } from "../../terraform/changes";
import { expiresNothing } from "../aws/data-holders";
import { dataAtRisk } from "../guards/data-loss";
import { stillInUse } from "../guards/in-use";
import { changesRead } from "./planner";
import { redact, secretsOf } from "./secrets";
import type { Draft, Scope } from "../scope";

/** Returns the plan as a reviewer may see it: secrets masked, and with what the guards and the validators found. */
export async function describe(
  scope: Scope,
  drafts: readonly Draft[],
  createdAt: string,
): Promise<StagePlan> {
  const { target, mode } = scope;
  const secrets = secretsOf(drafts);
  const stacks = drafts.map(({ name, certainty, reason, shown = {} }): StackPlan => {
    const { dependencies = [] } = scope.stacks.find((stack) => stack.name === name) ?? {};
    const { resources, outputs } = readChanges(shown, secrets);
    return {
      name,
      dependencies: dependencies.filter((other) => drafts.some((draft) => draft.name === other)),
      certainty,
      ...(reason && { reason: redact(reason, secrets) }),
      resources,
      outputs,
    };
  });
  return {
    stage: target.stage,
    mode,
    createdAt,
    stacks,
    ...(scope.leftOut.length > 0 && { leftOut: describeLeftOut(scope, drafts) }),
    dataAtRisk: await risksIn(scope, stacks),
    findings:
      mode === "apply"
        ? [
            ...(await stillInUse(scope, drafts, stacks)),
            ...drafts.flatMap(invocations),
            ...((await target.validate?.(stacks, scope.leftOut.length === 0)) ?? []),
          ]
        : [],
  };
}

/** Returns a warning for each of Terraform's actions that will run, since no change to a resource shows its effect. */
function invocations({ name, shown }: Draft): Finding[] {
  return [...new Set(shown?.action_invocations?.map(({ address }) => address))].map((address) => ({
    rule: "action",
    level: "warning",
    stack: name,
    address,
    message: "the plan doesn't show what it does.",
  }));
}

async function risksIn(scope: Scope, plans: readonly StackPlan[]): Promise<DataAtRisk[]> {
  const all = plans.flatMap(({ resources }) => resources);
  const risks: DataAtRisk[] = [];
  for (const stack of scope.stacks) {
    const plan = plans.find(({ name }) => name === stack.name);
    for (const risk of plan ? dataAtRisk(stack, plan, all) : []) {
      const change = plan?.resources.find(({ address }) => address === risk.address);
      if (!change || !(await expiresNothing(stack, change, scope.io))) risks.push(risk);
    }
  }
  return risks;
}

function describeLeftOut({ leftOut, mode }: Scope, drafts: readonly Draft[]): LeftOut[] {
  return leftOut.map(({ name, reason, remoteStates }) => {
    const awaited = drafts
      .filter((draft) => remoteStates.some((ref) => ref.from.includes(draft.name) && changesRead(ref, draft)))
      .map((draft) => draft.name);
    const isBehind = mode === "apply" && awaited.length > 0;
    const note = isBehind ? ` It reads values that ${series(awaited)} will change, so apply it next.` : "";
    return { name, reason: reason + note };
  });
}

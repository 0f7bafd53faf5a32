import { type Finding, refuses, type StackPlan, type StagePlan } from "../plan/model";
import { costChange } from "../pricing/change";
import { widerAccess } from "./access";
import { countChanges, describeCounts, isManagedChange } from "./counts";
import { resourceGraph } from "./graph";
import { rolls, stopsFirst } from "./hosts";
import type { AppReview, Concern, Review, ReviewedFinding, StackReview, UncertainStack } from "./model";
import { outagesOf } from "./outages";
import { renamesIn } from "./renames";
import { describeLoss, reviewOutputs, reviewResource } from "./resource";
import { judge } from "./verdict";
import { printable } from "../../support/wording";

/** Works out all that a report says. */
export function reviewPlan(plan: StagePlan, app: AppReview = {}): Review {
  const { stage, mode, createdAt, stacks } = plan;
  const renames = stacks.flatMap(renamesIn);
  const body = {
    counts: countChanges(stacks),
    dataAtRisk: dataAtRisk(plan),
    ...(renames.length > 0 && { renames }),
    outages: outagesOf(stacks, app.outages),
    uncertain: uncertainStacks(stacks),
    ...(plan.leftOut && { leftOut: plan.leftOut }),
    replacements: stacks.flatMap(replacements),
    access: app.access?.(widerAccess(stacks)) ?? widerAccess(stacks),
    findings: reviewFindings(plan.findings),
    effects: app.effects ?? [],
    cost: costChange(plan, app.unused),
    ...app.costs?.fields,
    stacks: stacks.map(reviewStack),
  };
  const { level, text } = judge(body, plan, app);
  const verdict = { level, text: app.costs ? `${text} ${app.costs.summary}` : text };
  return printable({ stage, mode, createdAt, verdict, ...body });
}

function dataAtRisk(plan: StagePlan): Concern[] {
  return plan.dataAtRisk.map((risk) => {
    const { stack, address, forcedBy } = risk;
    const change = plan.stacks
      .find(({ name }) => name === stack)
      ?.resources.find((each) => each.address === address);
    return { stack, address, text: risk.effect ?? describeLoss({ ...change, ...risk }), forcedBy };
  });
}

function uncertainStacks(stacks: readonly StackPlan[]): UncertainStack[] {
  return (["blocked", "preview"] as const).flatMap((certainty) =>
    stacks
      .filter((stack) => stack.certainty === certainty)
      .map(({ name, reason }) => ({
        stack: name,
        certainty,
        reason: (reason ?? "no reason was given").trim().replace(/\s+/g, " "),
      })),
  );
}

function replacements({ name, resources }: StackPlan): Concern[] {
  return resources
    .filter((change) => change.action === "replace" || rolls(change))
    .map((change) => ({
      stack: name,
      address: change.address,
      text: rolls(change)
        ? `has every host replaced${stopsFirst(change) ? ", the old one stopping first" : ""}`
        : describeLoss(change),
      forcedBy: change.forcedBy,
    }));
}

function reviewFindings(findings: readonly Finding[]): ReviewedFinding[] {
  const statusOf = (finding: Finding): ReviewedFinding["status"] =>
    refuses(finding) ? "refuses" : finding.waiver?.expired === false ? "waived" : "warns";
  return (["refuses", "warns", "waived"] as const).flatMap((status) =>
    findings.filter((finding) => statusOf(finding) === status).map((finding) => ({ ...finding, status })),
  );
}

function reviewStack(stack: StackPlan): StackReview {
  const { name, dependencies, certainty, resources, outputs } = stack;
  const counts = countChanges([stack]);
  const changes = describeCounts(counts);
  const isBlocked = certainty === "blocked";
  return {
    name,
    dependencies,
    certainty,
    status: isBlocked ? "blocked" : changes ? "changed" : "unchanged",
    summary: isBlocked ? "not planned" : changes || "no changes",
    counts,
    changes: resources.filter(isManagedChange).map(reviewResource),
    outputs: reviewOutputs(outputs),
    ...resourceGraph(resources),
  };
}

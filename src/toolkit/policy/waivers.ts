import type { Problem } from "../../support/errors";
import type { Finding, Resource } from "../plan/model";
import type { RuleContext, Waiver } from "./model";
import { selects } from "./resources";

const covers = (waiver: Waiver, finding: Finding): boolean =>
  waiver.rule === finding.rule && selects(waiver, finding);

/** Returns the finding with its waiver, if it has one. Of several, the one that lasts longest counts. */
export function waive(finding: Finding, waivers: readonly Waiver[], today: string): Finding {
  const [waiver] = waivers
    .filter((each) => covers(each, finding))
    .sort((a, b) => b.expires.localeCompare(a.expires));
  if (!waiver) return finding;
  return {
    ...finding,
    waiver: { reason: waiver.reason, expires: waiver.expires, expired: waiver.expires < today },
  };
}

/**
 * Returns a warning for each waiver that waives nothing. Before a plan, the inside of modules and many values are
 * unknown, so only a waiver that selects no resource is reported.
 */
export function idleWaivers(
  waivers: readonly Waiver[],
  findings: readonly Finding[],
  resources: readonly Resource[],
  phase: RuleContext["phase"],
): Problem[] {
  const mayApply = (waiver: Waiver): boolean =>
    phase === "plan"
      ? waiver.rule === "leftover-token" ||
        /^(provider|output|local|data)\.|^module\.[^.]+$/.test(waiver.resource)
      : /^(module\.|\*)/.test(waiver.resource) ||
        resources.some((each) =>
          selects({ ...waiver, resource: waiver.resource.replace(/\[.*\]$/, "") }, each),
        );
  return waivers
    .filter((waiver) => !findings.some((finding) => covers(waiver, finding)) && !mayApply(waiver))
    .map(({ rule, resource, at }) => ({
      message: `The waiver of ${rule} for ${resource} matches nothing.`,
      fix: "Remove it, or correct its resource.",
      at,
    }));
}

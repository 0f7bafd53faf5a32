import type { Problem } from "../../support/errors";
import type { Finding } from "../plan/model";
import type { Waiver } from "../../mirror/site/policy";
import type { Resource, RuleContext } from "./model";
import { selects } from "../plan/values";

const covers = (waiver: Waiver, finding: Finding): boolean =>
  waiver.rule === finding.rule && selects(waiver, finding);

/** Of several waivers, the one that lasts longest counts. */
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

/** Before a plan, modules are closed and many values unknown, so only a waiver that names nothing is surely idle. */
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

import { plural, series } from "../../support/wording";
import { refusals } from "../plan/findings";
import type { StagePlan } from "../plan/model";
import { describeCounts } from "./counts";
import { replacedHosts } from "./hosts";
import type { AppReview, Review, Verdict } from "./model";

type Body = Omit<Review, "stage" | "mode" | "createdAt" | "verdict">;

/** The gravest only, so that the verdict stays short. */
const MAX_CLAUSES = 3;

/** Returns the headline of a report. It holds none of users' text, so every format can print it as it is. */
export function judge(review: Body, plan: StagePlan, { clauses = {} }: AppReview): Verdict {
  const { counts, dataAtRisk, outages, access, findings, uncertain } = review;
  const blocked = uncertain.filter(({ certainty }) => certainty === "blocked").length;
  const previews = uncertain.length - blocked;
  const warnings = findings.filter(({ status }) => status === "warns").length;
  const isPublic = access.some((each) => each.public);

  const dangers = [
    dataAtRisk.length > 0 &&
      `loses ${plan.dataAtRisk.every(({ effect }) => effect) ? "data" : "the data"} in ${plural(dataAtRisk.length, "resource")}`,
    clauses.outage ?? (outages.length > 0 && `takes ${plural(outages.length, "resource")} out of service`),
    ...refusals(findings).map(({ cause }) => `is refused for ${cause}`),
  ].filter((clause) => typeof clause === "string");
  const cautions = [
    blocked > 0 && `leaves ${plural(blocked, "stack")} unplanned`,
    clauses.publicAccess ?? (isPublic && "opens access to the public"),
    clauses.caution,
    replacedHosts(plan),
    counts.replace > 0 && `replaces ${plural(counts.replace, "resource")}`,
    counts.delete > 0 && `destroys ${plural(counts.delete, "resource")}`,
    access.length > 0 && !isPublic && "widens access",
    warnings > 0 && `has ${plural(warnings, "warning")}`,
  ].filter((clause) => typeof clause === "string");

  if (dangers.length + cautions.length > 0)
    return {
      level: dangers.length > 0 ? "danger" : "caution",
      text: `This plan ${series([...dangers, ...cautions].slice(0, MAX_CLAUSES))}.`,
    };
  const caveat = previews > 0 ? `, but ${plural(previews, "stack is a preview", "stacks are previews")}` : "";
  if (describeCounts(counts))
    return { level: "routine", text: `No resource is replaced or destroyed${caveat}.` };
  if (review.leftOut && review.stacks.length === 0)
    return { level: "unchanged", text: "No stack was planned." };
  return previews > 0
    ? { level: "routine", text: `No changes so far${caveat}.` }
    : {
        level: "unchanged",
        text: review.leftOut ? "No changes in the stacks that were planned." : "No changes.",
      };
}

import { IN_USE, type StagePlan } from "../plan/model";
import { describeCounts } from "./counts";
import { replacedHosts } from "./hosts";
import { becomesPublic, mirrorsOutput, onlyIn } from "./mirror";
import type { Review, Verdict } from "./model";
import type { Outages } from "./outages";
import { storageSentence } from "./storage";
import { plural, series } from "../../support/wording";

/** The gravest only, so that the verdict stays short. */
const MAX_CLAUSES = 3;

/** Returns the headline of a report. It holds none of users' text, so every format can print it as it is. */
export function judge(review: Omit<Review, "verdict">, plan: StagePlan, outages: Outages): Verdict {
  const { level, text } = judgeChanges(review, plan, outages);
  return { level, text: [text, storageSentence(review.storage ?? [])].filter(Boolean).join(" ") };
}

function describeOutages({ concerns, lostParts }: Outages, { mode }: StagePlan): string | false {
  if (!lostParts) return concerns.length > 0 && `takes ${plural(concerns.length, "resource")} out of service`;
  const isWorthSaying = mode === "apply" && lostParts.length > 0;
  return `takes the mirror offline${isWorthSaying ? ` (it loses its ${series(lostParts)})` : ""}`;
}

function judgeChanges(review: Omit<Review, "verdict">, plan: StagePlan, outages: Outages): Verdict {
  const { counts, dataAtRisk, access, findings, uncertain } = review;
  const blocked = uncertain.filter(({ certainty }) => certainty === "blocked").length;
  const previews = uncertain.length - blocked;
  const having = (wanted: string): number =>
    findings.filter(({ status, rule }) => status === wanted && rule !== IN_USE).length;
  const { before, after } = (plan.mode === "apply" && mirrorsOutput(plan)) || {};
  const removed = onlyIn(before, after).length;
  const isPublic = access.some((each) => each.public);

  const dangers = [
    dataAtRisk.length > 0 &&
      `loses ${plan.dataAtRisk.every(({ effect }) => effect) ? "data" : "the data"} in ${plural(dataAtRisk.length, "resource")}`,
    describeOutages(outages, plan),
    findings.some(({ rule }) => rule === IN_USE) && "is refused for deleting what later stacks still use",
    having("refuses") > 0 && `is refused for ${plural(having("refuses"), "policy error")}`,
  ].filter((clause) => typeof clause === "string");
  const cautions = [
    blocked > 0 && `leaves ${plural(blocked, "stack")} unplanned`,
    becomesPublic(plan) ? "makes the mirror public" : isPublic && "opens access to the public",
    removed > 0 && `removes ${plural(removed, "mirror")}`,
    replacedHosts(plan),
    counts.replace > 0 && `replaces ${plural(counts.replace, "resource")}`,
    counts.delete > 0 && `destroys ${plural(counts.delete, "resource")}`,
    access.length > 0 && !isPublic && "widens access",
    having("warns") > 0 && `has ${plural(having("warns"), "warning")}`,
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

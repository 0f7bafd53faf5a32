import type { Stage } from "./model";
import { partitionOf } from "../../toolkit/partition";

/** The ARN of the role that the stage's providers and state are reached through, if it names one. */
export function roleOf(stage: Pick<Stage, "role" | "account" | "region">): string | undefined {
  const { role, account } = stage;
  // A pipeline already holds a role of the account, and its plan role must not reach a stronger one.
  if (role === undefined || process.env.MIRRORFORM_ASSUME_ROLE === "false") return undefined;
  return role.startsWith("arn:") ? role : `arn:${partitionOf(stage).id}:iam::${account}:role/${role}`;
}

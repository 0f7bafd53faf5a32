import { lambda } from "../../toolkit/engine/aws/clients";
import type { Access } from "../../toolkit/engine/aws/settings";
import { callAws } from "./aws";
import { ok, type Verdict, warning } from "./check";

/** One install opens up to 50 connections, and each that needs a fetch holds both functions. */
const NEEDED = 100;

/** Checks that Lambda will run enough functions at once for on-demand mirrors. New accounts often get 10. */
export async function checkConcurrency(access: Access): Promise<Verdict> {
  const { AccountLimit } = await callAws(
    "read Lambda's quotas",
    "Allow lambda:GetAccountSettings.",
    async () => (await lambda(access)).getAccountSettings({}),
  );
  const free = AccountLimit?.UnreservedConcurrentExecutions ?? 0;
  const found = `Lambda runs ${free} functions at once in ${access.region}`;
  if (free >= NEEDED) return ok(`${found}.`);
  return warning(
    `${found}, and one install through an on-demand mirror can need ${NEEDED}.`,
    `Ask for more: aws service-quotas request-service-quota-increase --region ${access.region} --service-code lambda --quota-code L-B99A9384 --desired-value 1000`,
  );
}

// The schemas of results that a front end stores or publishes as they are.
import * as z from "zod";

export { runRecordSchema } from "../toolkit/engine/history/record";

export const planSummarySchema = z.object({
  mode: z.enum(["apply", "destroy"]),
  hasChanges: z.boolean(),
  blocked: z.array(z.string()).describe("The stacks that couldn't be planned."),
  refusedBy: z.array(z.string()).describe("The policy's rules that refuse the plan."),
  dataAtRisk: z.array(z.object({ stack: z.string(), address: z.string() })),
});

/** What decides whether a plan can and need be applied. */
export type PlanSummary = z.infer<typeof planSummarySchema>;

import { BudgetsBudget } from "@cdktf/provider-aws/lib/budgets-budget";
import { Construct } from "constructs";
import { partitionOf } from "../../toolkit/partition";
import { awsName } from "../base/names";
import { StageStack } from "../base/stack";

const ALERTS = [
  { notificationType: "ACTUAL", threshold: 80 },
  { notificationType: "ACTUAL", threshold: 100 },
  { notificationType: "FORECASTED", threshold: 100 },
];

/**
 * A monthly budget for the whole account. A filter on the stage's tags would read zero, and never alert,
 * until the paying account activates them for cost allocation.
 */
export class Budget extends Construct {
  constructor(scope: Construct, id: string, props: { readonly monthly: number; readonly topicArn: string }) {
    super(scope, id);
    const { stage } = StageStack.of(this);

    new BudgetsBudget(this, "this", {
      name: awsName(stage, "monthly"),
      budgetType: "COST",
      timeUnit: "MONTHLY",
      limitAmount: String(props.monthly),
      limitUnit: partitionOf(stage).currency,
      // Credits would hide the spending until the day they run out.
      costTypes: { includeCredit: false, includeRefund: false },
      notification: ALERTS.map((alert) => ({
        ...alert,
        comparisonOperator: "GREATER_THAN",
        thresholdType: "PERCENTAGE",
        subscriberSnsTopicArns: [props.topicArn],
      })),
    });
  }
}

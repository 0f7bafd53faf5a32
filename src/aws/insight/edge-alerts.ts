import { Construct } from "constructs";
import { AlertTopic } from "../modules/alert-topic";
import { awsName } from "../base/names";
import { StageStack } from "../base/stack";
import { literal } from "../base/text";
import { Webhook } from "./webhook";

/** A second alert topic with the same subscribers, in the region of CloudFront's metrics. */
export class EdgeAlerts extends Construct {
  readonly topicArn: string;

  constructor(scope: Construct, id: string, region: string) {
    super(scope, id);
    const { stage } = StageStack.of(this);
    const topic = new AlertTopic(this, "topic", {
      region,
      name: awsName(stage, "edge-alerts"),
      emailAddresses: stage.alerts.email.map(literal),
    });
    this.topicArn = topic.arnOutput.asString();
    new Webhook(this, "webhook", { topicArn: this.topicArn, region });
  }
}

import { Token } from "cdktf";
import type { Construct } from "constructs";
import type { Stage } from "../../mirror/site/model";
import { AlertTopic } from "../modules/alert-topic";
import { awsName } from "./names";
import { StageStack } from "./stack";
import { literal } from "./literal";

/** Where a stage's alerts go, as a later stack sees it. */
export interface Alerts {
  readonly topicArn: string;
  /** Whoever publishes to the topic needs its key. */
  readonly keyArn: string;
}

/** A module's are its caller's. */
export const alertEmails = (stage: Stage): string[] =>
  stage.portable ? Token.asList("${var.alert_emails}") : stage.alerts.email.map(literal);

/** The stage's alert topic, with its email subscribers. The first stack of a stage holds it, whichever that is. */
export class StageAlerts extends AlertTopic {
  /** `id` ends the topic's name, which no two stacks of a stage may share, even one after the other. */
  constructor(scope: Construct, id: string) {
    const stack = StageStack.of(scope);
    const { stage } = stack;
    super(scope, id, { name: awsName(stage, id), emailAddresses: alertEmails(stage) });
    stack.output("alert_topic_arn", this.arnOutput, "The topic that alerts go to");
    stack.output("alert_key_arn", this.keyArnOutput, "The key that encrypts the alerts");
  }

  seenFrom(consumer: StageStack): Alerts {
    const outputs = consumer.outputsOf(StageStack.of(this));
    return { topicArn: outputs.getString("alert_topic_arn"), keyArn: outputs.getString("alert_key_arn") };
  }
}

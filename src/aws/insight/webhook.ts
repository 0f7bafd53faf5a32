import { SnsTopicSubscription } from "@cdktf/provider-aws/lib/sns-topic-subscription";
import { Construct } from "constructs";
import { secretGrants } from "../base/grants";
import { StageStack } from "../base/stack";
import { Handler } from "../compute/handler";
import type { NotifyEnvironment } from "../handlers/notify/settings";

export interface WebhookProps {
  readonly topicArn: string;
  /** The topic's. Without it, the stage's. */
  readonly region?: string;
}

/** Posts a topic's messages to the stage's `alerts.webhook`. It is empty in a stage that has none. */
export class Webhook extends Construct {
  constructor(scope: Construct, id: string, { topicArn, region }: WebhookProps) {
    super(scope, id);
    const stack = StageStack.of(this);
    const { stage } = stack;
    const secret = stage.alerts.webhook;
    if (!secret) return;

    const handler = new Handler(this, "this", {
      handler: "notify",
      region,
      environment: {
        LABEL: `${stage.site} ${stage.name}`,
        URL_STORE: "ssm" in secret ? "ssm" : "secretsManager",
        URL_NAME: "ssm" in secret ? secret.ssm : secret.secretsManager,
        URL_REGION: stage.region,
      } satisfies NotifyEnvironment,
      timeout: 30,
      grants: secretGrants(stack, [secret]),
    });
    new SnsTopicSubscription(this, "subscription", {
      region,
      topicArn,
      protocol: "lambda",
      endpoint: handler.arn,
      dependsOn: [handler.allow("sns", topicArn)],
    });
  }
}

import type { Construct } from "constructs";
import { AccessLogs } from "../src/aws/insight/access-logs";
import { Alarms } from "../src/aws/insight/alarms";
import { Budget } from "../src/aws/insight/budget";
import { originConditions, syncConditions, trafficConditions } from "../src/aws/insight/conditions";
import { Dashboard } from "../src/aws/insight/dashboard";
import { EdgeAlerts } from "../src/aws/insight/edge-alerts";
import { stageMetrics } from "../src/aws/insight/metrics";
import { bucketName } from "../src/aws/base/names";
import { StageStack } from "../src/aws/base/stack";
import { Watcher, Webhook } from "../src/aws/insight/watcher";
import type { Stage } from "../src/mirror/site/model";
import type { DeliveryStack } from "./delivery";
import type { NetworkStack } from "./network";
import type { StorageStack } from "./storage";
import type { SyncStack } from "./sync";

/** What tells the operator how the mirror is doing: probes, alarms, a dashboard, access logs and a budget. */
export class InsightStack extends StageStack {
  constructor(
    scope: Construct,
    stage: Stage,
    needs: { network: NetworkStack; storage: StorageStack; sync: SyncStack; delivery: DeliveryStack },
  ) {
    super(scope, stage, "insight");
    const { alertTopicArn, alertKeyArn } = needs.network.seenFrom(this);
    const { fileSystemId } = needs.storage.seenFrom(this);
    const delivery = needs.delivery.seenFrom(this);
    // Nothing is read from it, but its hosts must be up before their absence is an alarm.
    this.addDependency(needs.sync);

    const alerts = { topicArn: alertTopicArn };
    const watcher = new Watcher(this, "watcher", { url: delivery.url, alertTopicArn, alertKeyArn });
    this.guardLogsOf("watcher");
    new Webhook(this, "webhook", alerts);

    const metrics = stageMetrics(stage, { ...delivery, fileSystemId });
    const traffic = metrics.edge ?? metrics.origin;
    const { region } = traffic.requests;
    const trafficAlerts = region === stage.region ? alerts : new EdgeAlerts(this, "edge-alerts", { region });

    const alarms = new Alarms(this, "alarm");
    alarms.raise(trafficConditions(stage, traffic), trafficAlerts);
    alarms.raise(originConditions(stage, metrics), alerts);
    alarms.raise(syncConditions(stage, metrics), alerts);

    const dashboard = new Dashboard(this, "dashboard", { metrics, alarms, watcher });
    const logs = new AccessLogs(this, "access-logs", {
      distributionArn: delivery.distributionArn,
      bucket: bucketName(stage, "logs"),
    });
    new Budget(this, "budget", { monthly: stage.budget, ...alerts });

    this.output("dashboard_name", dashboard.name, "The CloudWatch dashboard");
    this.output("athena_workgroup", logs.workgroup.name, "Where the saved queries on the access logs are");
  }
}

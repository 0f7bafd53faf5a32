import { Construct } from "constructs";
import { PRIVATE, PUBLISHED } from "../../mirror/watch/contract";
import { METRICS_NAMESPACE, STATUS_KEY } from "../../mirror/hosts/layout";
import type { Alerts } from "../base/alerts";
import { changeKeys, putMetrics, putObject } from "../base/grants";
import { Handler } from "../compute/handler";
import type { WatchEnvironment } from "../handlers/watch/settings";
import { literal } from "../base/literal";
import { bucketName } from "../base/names";
import { StageStack } from "../base/stack";
import { WATCH_PERIOD } from "./freshness";

const MOST_VISITS = 100;
/** The most that one attempt of a probe makes. */
const REQUESTS_PER_VISIT = 120;

export interface WatcherProps {
  /** Where users reach the site, with no slash at the end. */
  readonly url: string;
  readonly alerts: Alerts;
  /** Where it makes itself a pass, if the stage is private. */
  readonly tokenStoreArn?: string;
}

/** Judges each mirror's freshness, probes it as a client would, has it synced again, and tells the operator. */
export class Watcher extends Construct {
  /** Gets one JSON line a mirror on every run. */
  readonly logGroupName: string;

  constructor(scope: Construct, id: string, { url, alerts, tokenStoreArn }: WatcherProps) {
    super(scope, id);
    const stack = StageStack.of(this);
    const { stage } = stack;
    const { title, contact } = stage.portal;
    const [packageBucket, configBucket] = [bucketName(stage, "packages"), bucketName(stage, "config")];
    const [packages, config] = [stack.bucketArn(packageBucket), stack.bucketArn(configBucket)];

    const handler = new Handler(this, "this", {
      handler: "watch",
      environment: {
        SITE: stage.site,
        STAGE: stage.name,
        SITE_URL: url,
        ...(title && { SITE_TITLE: literal(title) }),
        ...(contact && { SITE_CONTACT: literal(contact) }),
        PACKAGE_BUCKET: packageBucket,
        CONFIG_BUCKET: configBucket,
        VISITS_PER_RUN: String(visitsPerRun(stage.firewall.rateLimit)),
        ALERT_TOPIC_ARN: alerts.topicArn,
        ...(tokenStoreArn && { TOKEN_STORE_ARN: tokenStoreArn }),
      } satisfies WatchEnvironment,
      every: WATCH_PERIOD,
      // Less than the period, so that two runs don't write the memory at once.
      timeout: WATCH_PERIOD - 30,
      memory: 1024,
      grants: [
        {
          actions: ["s3:GetObject"],
          resources: [`${packages}/${STATUS_KEY}`, `${config}/${PRIVATE.mirrors}`],
        },
        ...Object.values(PUBLISHED).map((key) => putObject(packages, key)),
        { actions: ["s3:GetObject", "s3:PutObject"], resources: [`${config}/${PRIVATE.memory}`] },
        { actions: ["s3:PutObject", "s3:DeleteObject"], resources: [`${config}/${PRIVATE.requests}*`] },
        { actions: ["s3:GetObject", "s3:DeleteObject"], resources: [`${config}/${PRIVATE.results}*`] },
        // S3 answers 404 rather than 403 only to those who may list.
        { actions: ["s3:ListBucket"], resources: [packages, config] },
        { actions: ["sns:Publish"], resources: [alerts.topicArn] },
        { actions: ["kms:Decrypt", "kms:GenerateDataKey"], resources: [alerts.keyArn] },
        putMetrics(METRICS_NAMESPACE),
        ...(tokenStoreArn ? [changeKeys(tokenStoreArn)] : []),
      ],
    });
    this.logGroupName = handler.logGroupName;
  }
}

function visitsPerRun(rateLimit: number): number {
  // Half of the firewall's limit is left for second attempts, and for the next run's share of its window.
  const allowed = Math.floor(rateLimit / 2 / REQUESTS_PER_VISIT);
  return Math.max(1, Math.min(allowed, MOST_VISITS));
}

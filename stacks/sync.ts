import { Fn } from "cdktf";
import type { Construct } from "constructs";
import type { BucketObject } from "../src/aws/base/bucket-object";
import { answerRequests, putObject, writeOnce } from "../src/aws/base/grants";
import { describeMirrors } from "../src/aws/base/mirror-summary";
import type { Panel } from "../src/aws/base/monitoring";
import { bucketName } from "../src/aws/base/names";
import { StageStack } from "../src/aws/base/stack";
import { keepFormerWorkerLogs } from "../src/aws/compute/former-worker-logs";
import { HostGroup } from "../src/aws/compute/host-group";
import { workerIntervals } from "../src/aws/compute/intervals";
import { jobGrants } from "../src/aws/compute/job-grants";
import { keepLogsOf } from "../src/aws/compute/kept-logs";
import { LoadBalancer } from "../src/aws/compute/load-balancer";
import { managerPanels, workerPanel } from "../src/aws/compute/panels";
import { Valkey } from "../src/aws/compute/valkey";
import { publishMirrorLists } from "../src/aws/insight/mirror-lists";
import { MAILBOX, PORTS, renderManager, renderWorker, STATUS_KEY } from "../src/mirror/hosts";
import { deployedMirrors, mirrorsOfWorker } from "../src/mirror/tunasync/assignment";
import { WORKER_CONFIG } from "../src/mirror/tunasync/config";
import { tunasyncRelease } from "../src/mirror/tunasync/release";
import type { Stage } from "../src/mirror/site/model";
import { hasHosts } from "../src/mirror/site/sorts";
import type { NetworkStack } from "./network";
import type { StorageStack } from "./storage";

/** tunasync: workers that fill the file system, and the manager that they report to. */
export class SyncStack extends StageStack {
  constructor(scope: Construct, stage: Stage, needs: { network: NetworkStack; storage: StorageStack }) {
    super(scope, stage, "sync");
    // With `storage.keep` the stack outlives its last mirror, so that a deploy shuts its hosts down.
    if (hasHosts(stage)) this.addHosts(needs);
    else keepLogsOf(this, "manager");
    keepFormerWorkerLogs(this);
    this.output(
      "mirrors",
      describeMirrors(stage),
      "What the site file syncs, and by which worker. Only plan reports read it",
    );
  }

  /** @internal */
  private addHosts(needs: { network: NetworkStack; storage: StorageStack }): void {
    const { stage } = this;
    const network = needs.network.seenFrom(this);
    const storage = needs.storage.seenFrom(this);
    const packageBucket = bucketName(stage, "packages");
    const configBucketArn = this.bucketArn(bucketName(stage, "config"));
    const shared = {
      fileSystemId: storage.fileSystemId,
      toolsAccessPointId: storage.accessPointId("tools"),
      packageBucket,
    };

    const database = new Valkey(this, "database", {
      nodeType: stage.manager.databaseType,
      subnetIds: network.privateSubnetIds,
      securityGroupId: network.securityGroupId("database"),
    });

    const managerLb = new LoadBalancer(this, "manager-lb", {
      vpcId: network.vpcId,
      subnetIds: network.privateSubnetIds,
      securityGroupId: network.securityGroupId("manager_lb"),
      targetPort: PORTS.manager,
      healthPath: "/ping",
      drain: 10,
    });
    const managerHost = managerLb.resource.dnsName;

    const workerConfigs: BucketObject[] = [];
    const intervals = workerIntervals(this, () => workerConfigs);
    const deployed = Fn.jsonencode(deployedMirrors(stage, intervals.expression));

    const manager = new HostGroup(this, "manager", {
      hosts: stage.manager,
      placement: network.placement("manager"),
      replacement: "launch-first",
      loadBalancer: managerLb,
      grants: [
        storage.mount("tools"),
        putObject(this.bucketArn(packageBucket), STATUS_KEY),
        ...answerRequests(configBucketArn, MAILBOX),
        ...writeOnce(configBucketArn, tunasyncRelease(stage.tunasync, stage.manager).record),
      ],
      refs: { ...shared, databaseHost: database.host, deployed },
      render: (wiring) => renderManager(stage, wiring),
    });

    for (let worker = 1; worker <= stage.workers.count; worker++) {
      const { files } = new HostGroup(this, `worker-${worker}`, {
        hosts: stage.workers,
        placement: network.placement("worker"),
        // Two hosts would run two rsyncs with --delete on one tree.
        replacement: "terminate-first",
        grants: [
          storage.mount("write"),
          storage.mount("tools"),
          ...writeOnce(configBucketArn, tunasyncRelease(stage.tunasync, stage.workers).record),
          ...jobGrants(this, mirrorsOfWorker(stage, worker)),
        ],
        after: [manager.group],
        refs: { ...shared, mirrorsAccessPointId: storage.accessPointId("write"), managerHost },
        render: (wiring) => renderWorker(stage, worker, wiring),
      });
      workerConfigs.push(files.objectOf(WORKER_CONFIG));
    }

    this.guardLogsOf("manager");
    publishMirrorLists(this, stage, intervals);
    this.output(
      "manager_url",
      `http://${managerHost}`,
      "The tunasync manager, reachable from the workers only",
    );
  }

  /** @internal */
  override panelsFor(): Panel[] {
    const { stage } = this;
    if (!hasHosts(stage)) return [];
    const workers = Array.from({ length: stage.workers.count }, (_, index) => `worker-${index + 1}`);
    return [...managerPanels(stage), ...workers.map((id) => workerPanel(stage, id))];
  }
}

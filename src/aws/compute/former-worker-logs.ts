import { CloudwatchLogGroup } from "@cdktf/provider-aws/lib/cloudwatch-log-group";
import { DataAwsCloudwatchLogGroups } from "@cdktf/provider-aws/lib/data-aws-cloudwatch-log-groups";
import { MAX_WORKERS } from "../../mirror/site/schema/hosts";
import { DAY } from "../../support/units";
import { logGroupName } from "../base/names";
import type { StageStack } from "../base/stack";

const ID = "former_worker_logs";

/**
 * Keeps the log groups of workers that the stage no longer has, so that lowering `workers.count` loses no log. They
 * stay in the state: their events expire as before, a worker that returns gets its group back, and `destroy` takes them.
 */
export function keepFormerWorkerLogs(sync: StageStack): void {
  const { workers, logs } = sync.stage;
  const prefix = logGroupName(sync.stage, "worker-");
  new DataAwsCloudwatchLogGroups(sync, "workers", { logGroupNamePrefix: prefix });
  const former = `[for number in range(${workers.count + 1}, ${MAX_WORKERS + 1}) : tostring(number)]`;
  const existing = `[for name in data.aws_cloudwatch_log_groups.workers.log_group_names : trimprefix(name, "${prefix}")]`;
  new CloudwatchLogGroup(sync, ID, {
    name: `${prefix}\${each.key}`,
    retentionInDays: logs.keep / DAY,
  }).addOverride("for_each", `\${setintersection(toset(${former}), toset(${existing}))}`);

  // A moved block takes no pattern, and synthesis doesn't know how many workers there were.
  for (let worker = 1; worker <= MAX_WORKERS; worker++) {
    const own = `aws_cloudwatch_log_group.worker_${worker}_logs`;
    const kept = `aws_cloudwatch_log_group.${ID}["${worker}"]`;
    if (worker <= workers.count) sync.addMove(kept, own);
    else sync.addMove(own, kept);
  }
}

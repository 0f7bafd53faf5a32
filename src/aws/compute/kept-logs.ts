import { CloudwatchLogGroup } from "@cdktf/provider-aws/lib/cloudwatch-log-group";
import { Construct } from "constructs";
import { DAY } from "../../support/units";
import { logGroupName } from "../base/names";
import type { StageStack } from "../base/stack";

/** The log group of a part that the stage no longer runs, at the address that it had, and still under the guard. */
export function keepLogsOf(stack: StageStack, part: string): void {
  const { stage } = stack;
  new CloudwatchLogGroup(new Construct(stack, part), "logs", {
    name: logGroupName(stage, part),
    retentionInDays: stage.logs.keep / DAY,
  });
  stack.guardLogsOf(part);
}

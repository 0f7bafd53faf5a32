import { CloudwatchEventRule } from "@cdktf/provider-aws/lib/cloudwatch-event-rule";
import { CloudwatchEventTarget } from "@cdktf/provider-aws/lib/cloudwatch-event-target";
import { CloudwatchLogGroup } from "@cdktf/provider-aws/lib/cloudwatch-log-group";
import { LambdaFunction } from "@cdktf/provider-aws/lib/lambda-function";
import { LambdaFunctionEventInvokeConfig } from "@cdktf/provider-aws/lib/lambda-function-event-invoke-config";
import { LambdaPermission } from "@cdktf/provider-aws/lib/lambda-permission";
import { Construct } from "constructs";
import { DAY, MINUTE } from "../../support/units";
import { writeLogs } from "../base/grants";
import { awsName, logGroupName } from "../base/names";
import { type Grant, Role } from "../base/role";
import { StageStack } from "../base/stack";
import { archive } from "./archive";

export interface HandlerProps {
  /** A folder of `src/aws/handlers/`, whose `main.ts` exports `handler`. */
  readonly handler: string;
  /** Writing its own log is always granted. */
  readonly grants: readonly Grant[];
  /** Its settings. Lambda takes 4 KB in all. */
  readonly environment: Readonly<Record<string, string>>;
  /** In seconds. */
  readonly timeout: number;
  /** In MB. Without it, 256. */
  readonly memory?: number;
  /** Seconds between runs, a whole number of minutes. Without it, there is no schedule. */
  readonly every?: number;
  /** Without it, the stage's. */
  readonly region?: string;
}

/** One of the bundled handlers on Lambda, outside the VPC, with its own role and log. */
export class Handler extends Construct {
  readonly arn: string;
  readonly name: string;
  readonly logGroupName: string;
  private readonly region?: string;

  constructor(scope: Construct, id: string, props: HandlerProps) {
    super(scope, id);
    const stack = StageStack.of(this);
    const { stage } = stack;
    const { region, environment } = props;
    this.region = region;

    // The path within the stack, so that two uses of one construct get two names.
    const part = this.node.scopes
      .slice(stack.node.scopes.length)
      .map(({ node }) => node.id)
      .filter((step) => step !== "this")
      .join("-");
    const name = awsName(stage, part);

    const logGroup = logGroupName(stage, part);
    const logs = new CloudwatchLogGroup(this, "logs", {
      region,
      name: logGroup,
      retentionInDays: stage.logs.keep / DAY,
    });
    const role = new Role(this, "role", {
      name,
      service: "lambda",
      grants: [...props.grants, writeLogs(stack.arn("logs", `log-group:${logGroup}`, { region }))],
    });

    const filename = `assets/${part}.zip`;
    stack.addFile(filename, archive(props.handler));

    const lambda = new LambdaFunction(this, "this", {
      region,
      functionName: name,
      role: role.arn,
      runtime: "nodejs24.x",
      architectures: ["arm64"],
      handler: "index.handler",
      filename,
      sourceCodeHash: stack.checksumOf(filename, "filebase64sha256"),
      timeout: props.timeout,
      memorySize: props.memory ?? 256,
      environment: { variables: environment },
      loggingConfig: { logFormat: "Text", logGroup: logs.name },
      dependsOn: [role.policy],
    });
    this.arn = lambda.arn;
    this.name = lambda.functionName;
    this.logGroupName = logs.name;

    if (props.every !== undefined) this.schedule(name, props.every);
  }

  /** Lets one resource of an AWS service, such as a topic of `sns`, invoke the function. */
  allow(service: string, sourceArn: string): LambdaPermission {
    return new LambdaPermission(this, service, {
      region: this.region,
      statementId: service,
      functionName: this.name,
      action: "lambda:InvokeFunction",
      principal: `${service}.amazonaws.com`,
      sourceArn,
    });
  }

  private schedule(name: string, every: number): void {
    const { region } = this;
    const minutes = every / MINUTE;
    const rule = new CloudwatchEventRule(this, "schedule", {
      region,
      name,
      scheduleExpression: minutes === 1 ? "rate(1 minute)" : `rate(${minutes} minutes)`,
    });
    new CloudwatchEventTarget(this, "target", {
      region,
      rule: rule.name,
      targetId: "handler",
      arn: this.arn,
      dependsOn: [this.allow("events", rule.arn)],
    });
    // The next run is the retry. One of Lambda's own could overlap it.
    new LambdaFunctionEventInvokeConfig(this, "retries", {
      region,
      functionName: this.name,
      maximumRetryAttempts: 0,
    });
  }
}

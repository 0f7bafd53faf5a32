import { Lb } from "@cdktf/provider-aws/lib/lb";
import { LbListener } from "@cdktf/provider-aws/lib/lb-listener";
import { LbListenerRule } from "@cdktf/provider-aws/lib/lb-listener-rule";
import { LbTargetGroup } from "@cdktf/provider-aws/lib/lb-target-group";
import { Fn, type ITerraformDependable, Token } from "cdktf";
import { Construct } from "constructs";
import { awsName } from "../base/names";
import { StageStack } from "../base/stack";
import { TerraformData } from "../base/terraform-data";

export const LISTENER_PORT = 80;
export const PUBLIC_PORT = 443;

/** What a request to a public load balancer must carry. */
interface Gate {
  readonly header: string;
  readonly secret: string;
}

/** The secret is a random id that exists only in the state and in AWS, never in the configuration. */
export function newGate(scope: Construct, id: string): Gate {
  return {
    header: "X-Mirrorform-Origin",
    secret: Token.asString(Fn.sensitive(new TerraformData(scope, id).id)),
  };
}

/** What a load balancer needs to face the internet: HTTPS, and a gate. */
export interface Exposure {
  readonly certificateArn: string;
  readonly gate: Gate;
}

export interface LoadBalancerProps {
  readonly vpcId: string;
  readonly subnetIds: string[];
  readonly securityGroupId: string;
  readonly targetPort: number;
  readonly healthPath: string;
  /** Seconds that a leaving host gets to finish its requests. */
  readonly drain: number;
  /** Without it, the load balancer is internal. */
  readonly exposed?: Exposure;
}

/** An application load balancer that passes plain HTTP to one group of hosts. */
export class LoadBalancer extends Construct {
  readonly resource: Lb;
  readonly targets: LbTargetGroup;
  /** A target group checks no health until this uses it. */
  readonly listener: ITerraformDependable;
  readonly exposed?: Exposure;

  constructor(scope: Construct, id: string, props: LoadBalancerProps) {
    super(scope, id);
    this.exposed = props.exposed;
    // Neither can be deleted while in use, so a replacement needs a name of its own beside the old one.
    const naming = { namePrefix: "mf-", tags: { Name: awsName(StageStack.of(this).stage, id) } };

    this.resource = new Lb(this, "this", {
      ...naming,
      internal: !props.exposed,
      loadBalancerType: "application",
      subnets: props.subnetIds,
      securityGroups: [props.securityGroupId],
      dropInvalidHeaderFields: true,
    });
    this.targets = new LbTargetGroup(this, "targets", {
      ...naming,
      vpcId: props.vpcId,
      protocol: "HTTP",
      port: props.targetPort,
      deregistrationDelay: String(props.drain),
      healthCheck: {
        path: props.healthPath,
        matcher: "200",
        interval: 15,
        timeout: 10,
        healthyThreshold: 2,
        unhealthyThreshold: 4,
      },
      lifecycle: { createBeforeDestroy: true },
    });
    this.listener = props.exposed
      ? this.listenBehindGate(props.exposed)
      : new LbListener(this, "http", {
          loadBalancerArn: this.resource.arn,
          protocol: "HTTP",
          port: LISTENER_PORT,
          defaultAction: [{ type: "forward", targetGroupArn: this.targets.arn }],
        });
  }

  private listenBehindGate({ certificateArn, gate }: Exposure): LbListenerRule {
    const listener = new LbListener(this, "https", {
      loadBalancerArn: this.resource.arn,
      protocol: "HTTPS",
      port: PUBLIC_PORT,
      sslPolicy: "ELBSecurityPolicy-TLS13-1-2-2021-06",
      certificateArn,
      defaultAction: [
        { type: "fixed-response", fixedResponse: { statusCode: "403", contentType: "text/plain" } },
      ],
    });
    return new LbListenerRule(this, "gate", {
      listenerArn: listener.arn,
      priority: 1,
      condition: [{ httpHeader: { httpHeaderName: gate.header, values: [gate.secret] } }],
      action: [{ type: "forward", targetGroupArn: this.targets.arn }],
    });
  }
}

import { CloudfrontFunction } from "@cdktf/provider-aws/lib/cloudfront-function";
import { CloudfrontKeyValueStore } from "@cdktf/provider-aws/lib/cloudfront-key-value-store";
import { Construct } from "constructs";
import { gated, loginCode } from "../../mirror/access/gate";
import { privateAccess } from "../../mirror/site/sorts";
import { partitionOf } from "../../toolkit/partition";
import { literal } from "../base/literal";
import { awsName } from "../base/names";
import { StageStack } from "../base/stack";
import { OUTLIVES_ITS_USE } from "./in-use";
import type { Behaviour, Rewrite } from "./origin";

/** A distribution's edge functions. On a private stage each first checks who asks, and no behaviour is without one. */
export class Gate extends Construct {
  /** Holds the digests of the tokens, which Terraform never sees. */
  readonly tokenStoreArn?: string;
  private readonly functions = new Map<Rewrite, Behaviour["functionAssociation"]>();
  private readonly unchanged: Rewrite;

  constructor(scope: Construct, id: string) {
    super(scope, id);
    const { stage } = StageStack.of(this);
    this.unchanged = {
      scope: this,
      name: awsName(stage, id),
      code: "function handler(event) {\n  return event.request;\n}\n",
    };
    // Under `access: public` too: tokens can then be handed out before a stage closes, and outlast its opening.
    if (stage.access !== undefined && partitionOf(stage).cloudFront.functions)
      this.tokenStoreArn = new CloudfrontKeyValueStore(this, "tokens", {
        name: awsName(stage, "tokens"),
        ...OUTLIVES_ITS_USE,
      }).arn;
  }

  /** The settings of a behaviour that has this function, or none. */
  behaviour(rewrite: Rewrite | undefined): Partial<Behaviour> {
    const access = privateAccess(StageStack.of(this).stage);
    const wanted = rewrite ?? (access && this.unchanged);
    if (!wanted) return {};
    if (!this.functions.has(wanted)) this.functions.set(wanted, this.functionsFor(wanted));
    return {
      functionAssociation: this.functions.get(wanted),
      // Not a redirect: that would work, and so nobody would notice that the token had gone out in the clear.
      ...(access?.tokens && { viewerProtocolPolicy: "https-only" }),
    };
  }

  private functionsFor({
    scope,
    name,
    code,
    fill = (same): string => same,
    repeatsLogin,
  }: Rewrite): Behaviour["functionAssociation"] {
    const { stage } = StageStack.of(this);
    const access = privateAccess(stage);
    const common = { runtime: "cloudfront-js-2.0", ...OUTLIVES_ITS_USE };
    const onRequest = new CloudfrontFunction(scope, "paths", {
      ...common,
      name,
      code: fill(literal(access ? gated(access, code, { keepsLogin: repeatsLogin }) : code)),
      keyValueStoreAssociations: access && this.tokenStoreArn ? [this.tokenStoreArn] : undefined,
    });
    const onResponse =
      repeatsLogin &&
      new CloudfrontFunction(scope, "login", {
        ...common,
        name: awsName(stage, "login"),
        code: literal(loginCode()),
      });
    return [
      { eventType: "viewer-request", functionArn: onRequest.arn },
      ...(onResponse ? [{ eventType: "viewer-response", functionArn: onResponse.arn }] : []),
    ];
  }
}

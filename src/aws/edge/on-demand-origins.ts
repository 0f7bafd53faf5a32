import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { CloudfrontFunction } from "@cdktf/provider-aws/lib/cloudfront-function";
import { Construct } from "constructs";
import { EDGE_FUNCTION, isLoopbackHost } from "../../mirror/on-demand/front/request";
import { protocolsOf } from "../../mirror/on-demand/route";
import { BLOB_NAME_LENGTH, BLOBS } from "../../mirror/on-demand/store/keys";
import type { Mirror } from "../../mirror/site/model";
import { onDemandMirrors } from "../../mirror/site/sorts";
import { sha256 } from "../../support/hash";
import { packagePath } from "../../support/package";
import { literal } from "../base/literal";
import { awsName } from "../base/names";
import type { StageStack } from "../base/stack";
import { accessControl } from "./access-control";
import { MANAGED } from "./managed-policies";
import type { Behaviour, Origin } from "./origin";
import { OUTLIVES_ITS_USE } from "./in-use";

const TLS = {
  httpPort: 80,
  httpsPort: 443,
  originProtocolPolicy: "https-only",
  originSslProtocols: ["TLSv1.2"],
};

export interface OnDemandDomains {
  readonly functionDomain: string;
  readonly storeDomain: string;
}

/**
 * The origins of a stage's on-demand mirrors, in the order in which their paths must be tried:
 *
 *     /npm/-/npm/v1/security/*   the upstream, for npm audit
 *     /npm/_blobs/NAME           the store, where the function sends clients for a large file
 *     /npm/*                     the function
 *
 * They use only managed policies, as the cheaper flat-rate plans demand.
 */
export function onDemandOrigins(
  stack: StageStack,
  { functionDomain, storeDomain }: OnDemandDomains,
): Origin[] {
  const mirrors = onDemandMirrors(stack.stage);
  const scope = new Construct(stack, "on-demand");
  const name = (part: string): string => awsName(stack.stage, part);
  const rewrite = new CloudfrontFunction(scope, "paths", {
    name: name("on-demand"),
    runtime: "cloudfront-js-2.0",
    ...OUTLIVES_ITS_USE,
    code: literal(readFileSync(packagePath(EDGE_FUNCTION), "utf8")),
  });
  const rewritten = { functionAssociation: [{ eventType: "viewer-request", functionArn: rewrite.arn }] };
  const cached = { cachePolicyId: MANAGED.cachingOptimized };

  const store: Origin = {
    id: "store",
    // The length keeps a full mirror's folder of that name from matching.
    own: [`/*/${BLOBS}/${"?".repeat(BLOB_NAME_LENGTH)}`],
    connect: () => ({
      origin: {
        domainName: storeDomain,
        originAccessControlId: accessControl(scope, "store", name("store"), "s3").id,
      },
      behaviour: cached,
    }),
  };
  const front: Origin = {
    id: "function",
    own: mirrors.map((mirror) => `/${mirror.name}/*`),
    connect: () => ({
      origin: {
        domainName: functionDomain,
        originAccessControlId: accessControl(scope, "function", name("function"), "lambda").id,
        customOriginConfig: TLS,
        // Otherwise CloudFront would send a slow request three times.
        connectionAttempts: 1,
      },
      behaviour: { ...cached, ...rewritten },
    }),
  };
  return [...mirrors.flatMap((mirror) => postOrigin(mirror, rewritten)), store, front];
}

/** CloudFront signs no body for a function URL, so a POST can't reach the function. */
function postOrigin({ name, kind, upstream }: Mirror, rewritten: Partial<Behaviour>): Origin[] {
  const folder = protocolsOf({ kinds: kind }).find(({ posts }) => posts)?.posts;
  const { protocol, hostname, port, pathname } = new URL(upstream);
  // CloudFront refuses an address as an origin. Only the sandbox can reach one on loopback.
  if (!folder || hostname.startsWith("[") || (isIP(hostname) && !isLoopbackHost(hostname))) return [];
  const customOriginConfig =
    protocol === "https:"
      ? { ...TLS, httpsPort: Number(port || 443) }
      : { ...TLS, httpPort: Number(port || 80), originProtocolPolicy: "http-only" };
  const connect: Origin["connect"] = () => ({
    origin: {
      domainName: literal(hostname),
      originPath: literal(pathname.replace(/\/$/, "")),
      customOriginConfig,
    },
    behaviour: {
      // CloudFront allows POST only with all the others. The edge function refuses those.
      allowedMethods: ["DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT"],
      cachePolicyId: MANAGED.cachingDisabled,
      originRequestPolicyId: MANAGED.allViewerExceptHost,
      ...rewritten,
    },
  });
  return [{ id: `upstream-${sha256(name).slice(0, 8)}`, own: [`/${name}/${folder}*`], connect }];
}

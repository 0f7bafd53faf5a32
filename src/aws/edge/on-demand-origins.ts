import { isIP } from "node:net";
import { Token } from "cdktf";
import { Construct } from "constructs";
import { isLoopbackHost } from "../../mirror/on-demand/front/request";
import { anyProtocol, protocolsOf } from "../../mirror/on-demand/route";
import { BLOB_NAME_LENGTH, BLOBS } from "../../mirror/on-demand/store/keys";
import type { Mirror } from "../../mirror/site/model";
import { onDemandMirrors, onDemandSettings, takesTokens } from "../../mirror/site/sorts";
import { sha256 } from "../../support/hash";
import { edgeSource, withRules } from "../../mirror/on-demand/edge";
import { literal } from "../base/literal";
import { awsName } from "../base/names";
import type { StageStack } from "../base/stack";
import { kindsWith } from "../portable/mirrors";
import { EACH, EACH_NAME, upstreamsOf } from "../portable/origins";
import { accessControl } from "./access-control";
import { MANAGED } from "./managed-policies";
import type { Origin, Rewrite } from "./origin";

const TLS = {
  httpPort: 80,
  httpsPort: 443,
  originProtocolPolicy: "https-only",
  originSslProtocols: ["TLSv1.2"],
};

const DATED = "/@*";

export interface OnDemandOutputs {
  readonly functionDomain: string;
  readonly storeDomain: string;
  /** Of the mirrors' waits and blocks. */
  readonly rulesDigest: string;
  /** In a module whose caller chooses the mirrors: the HCL map of them. */
  readonly mirrors?: string;
}

/**
 * The origins of a stage's on-demand mirrors, in the order in which their paths must be tried:
 *
 *     /npm/-/npm/v1/security/*   the upstream, for npm audit
 *     /npm/_blobs/NAME           the store, where the function sends clients for a large file
 *     /npm/* and /@DATE/npm/*    the function
 *
 * They use only managed policies, as the cheaper flat-rate plans demand.
 */
export function onDemandOrigins(
  stack: StageStack,
  { functionDomain, storeDomain, rulesDigest, mirrors: chosen }: OnDemandOutputs,
): Origin[] {
  const mirrors = onDemandMirrors(stack.stage);
  const scope = new Construct(stack, "on-demand");
  const name = (part: string): string => awsName(stack.stage, part);
  const settings = onDemandSettings(stack.stage);
  const rewrite: Rewrite = {
    scope,
    name: name("on-demand"),
    code: edgeSource(),
    fill: (code) => withRules(code, rulesDigest),
  };
  const losesLogin =
    takesTokens(stack.stage) &&
    (chosen !== undefined || settings.some((each) => anyProtocol(each, "absoluteRedirects")));
  const ofFront: Rewrite = losesLogin
    ? { ...rewrite, scope: new Construct(scope, "front"), name: name("front"), repeatsLogin: true }
    : rewrite;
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
      rewrite,
    }),
  };
  const front: Origin = {
    id: "function",
    own: [
      ...(chosen ? [`\${${EACH_NAME}}`] : mirrors.map((mirror) => mirror.name)).map(
        (folder) => `/${folder}/*`,
      ),
      DATED,
    ],
    forEach: chosen && `\${${chosen}}`,
    // The edge function sends the audit of a dated npm mirror on to the one without a date.
    takesPosts: [DATED],
    connect: () => ({
      origin: {
        domainName: functionDomain,
        originAccessControlId: accessControl(scope, "function", name("function"), "lambda").id,
        customOriginConfig: TLS,
        // Otherwise CloudFront would send a slow request three times.
        connectionAttempts: 1,
      },
      behaviour: cached,
      rewrite: ofFront,
    }),
  };
  const upstreams = chosen ? callersUpstreams(chosen) : mirrors.flatMap(upstreamOf);
  return [...upstreams.map((upstream) => postOrigin(upstream, rewrite)), store, front];
}

/** A mirror's upstream, and the path under which it takes POSTs. */
interface Upstream extends Pick<Origin, "id" | "forEach"> {
  readonly pattern: string;
  readonly domainName: string;
  readonly originPath: string;
  readonly connection: Partial<typeof TLS>;
}

function upstreamOf({ name, kind, upstream }: Mirror): Upstream[] {
  const folder = protocolsOf({ kinds: kind }).find(({ posts }) => posts)?.posts;
  const { protocol, hostname, port, pathname } = new URL(upstream);
  // CloudFront refuses an address as an origin. Only the sandbox can reach one on loopback.
  if (!folder || hostname.startsWith("[") || (isIP(hostname) && !isLoopbackHost(hostname))) return [];
  return [
    {
      id: `upstream-${sha256(name).slice(0, 8)}`,
      pattern: `/${name}/${folder}*`,
      domainName: literal(hostname),
      originPath: literal(pathname.replace(/\/$/, "")),
      connection:
        protocol === "https:"
          ? { httpsPort: Number(port || 443) }
          : { httpPort: Number(port || 80), originProtocolPolicy: "http-only" },
    },
  ];
}

/** The same in HCL, for a module's variable. */
function callersUpstreams(mirrors: string): Upstream[] {
  const port = (scheme: string, usual: number): number =>
    Token.asNumber(`\${${EACH}.scheme == "${scheme}" ? coalesce(${EACH}.port, ${usual}) : ${usual}}`);
  return kindsWith("posts").map(([kind, folder]) => ({
    id: `upstream-\${substr(sha256(${EACH_NAME}), 0, 8)}`,
    forEach: upstreamsOf(mirrors, kind),
    pattern: `/\${${EACH_NAME}}/${folder}*`,
    domainName: `\${${EACH}.host}`,
    originPath: `\${${EACH}.path}`,
    connection: {
      httpPort: port("http", 80),
      httpsPort: port("https", 443),
      originProtocolPolicy: `\${${EACH}.scheme}-only`,
    },
  }));
}

/** CloudFront signs no body for a function URL, so a POST can't reach the function. */
function postOrigin({ id, forEach, pattern, connection, ...address }: Upstream, rewrite: Rewrite): Origin {
  const connect: Origin["connect"] = () => ({
    origin: { ...address, customOriginConfig: { ...TLS, ...connection } },
    behaviour: {
      cachePolicyId: MANAGED.cachingDisabled,
      originRequestPolicyId: MANAGED.allViewerExceptHost,
    },
    rewrite,
  });
  return { id, forEach, own: [pattern], takesPosts: [pattern], connect };
}

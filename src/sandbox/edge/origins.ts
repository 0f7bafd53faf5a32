// How CloudFront reaches each type of origin, with what is known to go wrong on the way.
import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { unescape } from "node:querystring";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { Origin } from "@aws-sdk/client-cloudfront";
import { S3ServiceException } from "@aws-sdk/client-s3";
import { isLoopbackHost } from "../../mirror/on-demand/front/request";
import { matches } from "../../support/wildcard";
import type { Deployment, Inventory } from "./deployment";
import type { ViewerRequest } from "./function";
import { headersOf, type Reply, textReply } from "./http";
import type { Lambda } from "./lambda";

export interface OriginRequest extends ViewerRequest {
  readonly body: Buffer;
}

export interface Origins {
  readonly deployment: Deployment;
  readonly inventory: Inventory;
  readonly lambda: Lambda;
  readonly online: boolean;
}

interface Statement {
  readonly Effect: string;
  readonly Principal?: { readonly Service?: string; readonly AWS?: string | string[] };
  readonly Action?: string | string[];
  readonly Resource?: string | string[];
}

interface UrlResult {
  readonly statusCode: number;
  readonly headers?: Record<string, string>;
  readonly body?: string;
  readonly isBase64Encoded?: boolean;
}

const BUCKET = /^(.+)\.s3[.-]([\w-]+\.)?amazonaws\.com(\.cn)?$/;
const ORIGIN_SECONDS = 30;
const REMAPPED = ["www-authenticate", "content-length"];

export async function askOrigin(origins: Origins, origin: Origin, request: OriginRequest): Promise<Reply> {
  const { DomainName: host = "", OriginPath = "", CustomOriginConfig: custom } = origin;
  const whole = { ...request, uri: OriginPath + request.uri };
  const [, bucket] = BUCKET.exec(host) ?? [];
  if (bucket) return fromBucket(origins, origin, bucket, whole);
  if (!custom)
    return textReply(502, "The sandbox runs no hosts. mirrorform preview serves a full mirror's files.");

  const timeout = new AbortController();
  const seconds = custom.OriginReadTimeout ?? ORIGIN_SECONDS;
  const late = sleep(seconds * 1000, textReply(504, `The origin did not answer in ${seconds} s.`), timeout);
  const asked = host.includes(".lambda-url.")
    ? fromFunction(origins, origin, whole)
    : fromServer(origins, origin, whole);
  return Promise.race([asked, late]).finally(() => timeout.abort());
}

async function fromBucket(
  { deployment }: Origins,
  origin: Origin,
  Bucket: string,
  request: OriginRequest,
): Promise<Reply> {
  const { s3 } = deployment;
  // S3 reads a plus as a space.
  const Key = unescape(request.uri.slice(1).replaceAll("+", " "));
  const isSigned = (await deployment.signsFor(origin.OriginAccessControlId)) === "s3";
  const { Policy = "{}" } = await s3.getBucketPolicy({ Bucket }).catch(() => ({ Policy: undefined }));
  const { Statement = [] } = JSON.parse(Policy) as { Statement?: Statement[] };
  const mayAsk = ({ Principal }: Statement): boolean =>
    isSigned
      ? Principal?.Service === "cloudfront.amazonaws.com"
      : Boolean(origin.S3OriginConfig?.OriginAccessIdentity && Principal?.AWS);
  const may = (action: string, resource: string): boolean =>
    Statement.filter((each) => each.Effect === "Allow" && mayAsk(each)).some(
      ({ Action = [], Resource = [] }) =>
        [Action].flat().includes(action) &&
        [Resource].flat().some((arn) => matches(arn.replace(/.*:::/, ""), resource)),
    );
  if (!may("s3:GetObject", `${Bucket}/${Key}`)) return textReply(403, "Access denied.");

  try {
    const found = await s3.getObject({ Bucket, Key, Range: request.headers.range });
    const headers = {
      "accept-ranges": "bytes",
      "cache-control": found.CacheControl,
      "content-encoding": found.ContentEncoding,
      "content-length": String(found.ContentLength),
      "content-range": found.ContentRange,
      "content-type": found.ContentType,
      etag: found.ETag,
      "last-modified": found.LastModified?.toUTCString(),
    };
    return { status: found.ContentRange ? 206 : 200, headers, body: found.Body as Readable };
  } catch (error) {
    if (!(error instanceof S3ServiceException)) throw error;
    const { httpStatusCode: status = 502 } = error.$metadata;
    return textReply(status === 404 && !may("s3:ListBucket", Bucket) ? 403 : status, error.name);
  }
}

async function fromFunction(
  { deployment, inventory, lambda }: Origins,
  origin: Origin,
  request: OriginRequest,
): Promise<Reply> {
  const { method, uri, headers, body } = request;
  const deployed = inventory.functions.find(({ url }) => url && new URL(url).host === origin.DomainName);
  if (!deployed) return textReply(403, "No function has this URL.");
  if (headers.host !== undefined) return textReply(403, "A function URL refuses the viewer's Host header.");
  if (deployed.needsSignature) {
    const isGranted = ["lambda:InvokeFunctionUrl", "lambda:InvokeFunction"].every((action) =>
      deployed.cloudFrontMay.includes(action),
    );
    if (!isGranted || (await deployment.signsFor(origin.OriginAccessControlId)) !== "lambda")
      return textReply(
        403,
        "CloudFront needs an origin access control, and both of the function's permissions.",
      );
    if (/\+|%20/.test(uri) || (body.length > 0 && !headers["x-amz-content-sha256"]))
      return textReply(
        403,
        "The signature does not match: the path has a plus or a space, or the body is unsigned.",
      );
  }

  const rawPath = uri.replace(/%2f/gi, "/");
  const http = { method, path: rawPath.replace(/(?<=.)\/$/, "") };
  const event = {
    version: "2.0",
    rawPath,
    rawQueryString: "",
    headers,
    requestContext: { http },
    body: body.toString("base64"),
    isBase64Encoded: true,
  };
  const invocation = await lambda.invoke(deployed, JSON.stringify(event));
  if ("error" in invocation) return textReply(502, invocation.error);
  const result = JSON.parse(invocation.payload) as UrlResult;
  const given = Object.entries(result.headers ?? {}).map(([name, value]): [string, string] => {
    const lower = name.toLowerCase();
    return [REMAPPED.includes(lower) ? `x-amzn-remapped-${lower}` : lower, value];
  });
  const answered = Buffer.from(
    method === "HEAD" ? "" : (result.body ?? ""),
    result.isBase64Encoded ? "base64" : "utf8",
  );
  return { status: result.statusCode, headers: Object.fromEntries(given), body: answered };
}

async function fromServer(
  { online }: Origins,
  origin: Origin,
  { method, uri, headers, body }: OriginRequest,
): Promise<Reply> {
  const { DomainName: host = "", CustomOriginConfig: custom } = origin;
  if (!online && !isLoopbackHost(host))
    return textReply(502, "The sandbox reaches only loopback without --online.");
  const [client, port] =
    custom?.OriginProtocolPolicy === "https-only" ? [https, custom.HTTPSPort] : [http, custom?.HTTPPort];
  const sent = client.request({ host, port, method, path: uri, headers, agent: false }).end(body);
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  const passed = { ...headersOf(response), connection: undefined, "transfer-encoding": undefined };
  return { status: response.statusCode ?? 502, headers: passed, body: response };
}

// Runs a CloudFront function on a viewer's request.
import { runInNewContext } from "node:vm";
import type { Headers, Reply } from "./http";

export interface ViewerRequest {
  readonly method: string;
  /** The path, as it was sent. */
  readonly uri: string;
  readonly headers: Headers;
}

type Fields = Record<string, { value: string }>;
interface EventRequest {
  readonly method: string;
  readonly uri: string;
  readonly headers: Fields;
  readonly cookies: Fields;
  readonly querystring: Fields;
}
type Handler = (event: object) => EventRequest | { statusCode: number; headers?: Fields };

const MAX_CODE_BYTES = 10_240;

const toFields = (entries: readonly (readonly [string, string | undefined])[]): Fields =>
  Object.fromEntries(entries.map(([name, value = ""]) => [name, { value }]));
const fromFields = (fields: Fields = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(fields).map(([name, { value }]) => [name, value]));

/** Gives the request as it goes on, or the function's own answer. Like CloudFront's, the code has no module and no network. */
export function compileFunction(code: string): (request: ViewerRequest) => ViewerRequest | Reply {
  if (Buffer.byteLength(code) > MAX_CODE_BYTES)
    throw new Error("A CloudFront function may have 10 KB of code.");
  const handler = runInNewContext(`"use strict";${code}\n;handler`, { Buffer }) as Handler;
  return ({ method, uri, headers: { cookie = "", ...headers } }) => {
    const cookies = [...cookie.matchAll(/([^=;\s]+)=([^;]*)/g)].map(
      ([, name = "", value]) => [name, value] as const,
    );
    const request = {
      method,
      uri,
      querystring: {},
      headers: toFields(Object.entries(headers)),
      cookies: toFields(cookies),
    };
    const result = handler({ version: "1.0", viewer: { ip: "127.0.0.1" }, request });
    if ("statusCode" in result) return { status: result.statusCode, headers: fromFields(result.headers) };
    const kept = Object.entries(fromFields(result.cookies)).map((pair) => pair.join("="));
    return {
      method,
      uri: result.uri,
      headers: { ...fromFields(result.headers), ...(kept.length > 0 && { cookie: kept.join("; ") }) },
    };
  };
}

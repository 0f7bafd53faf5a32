// Requests to one mirror's upstream. Not with fetch(), which would undo a Content-Encoding unasked.
import http, { type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import https from "node:https";
import { MAX_REDIRECTS, SECONDS } from "../limits";
import { protocolsOf } from "../route";
import type { OnDemandMirror } from "../settings";
import type { Validators } from "../store/record";
import { admit, authorizationOf } from "./addresses";
import { FetchFailure } from "./failure";

export interface UpstreamOptions {
  readonly userAgent: string;
  /** Gives the text of the mirror's credentials. */
  readonly readCredentials: (mirror: OnDemandMirror) => Promise<string>;
}

export interface Ask {
  /** Whole, or escaped and below the upstream's root. */
  readonly source: string;
  /** With it, the answer may be compressed. */
  readonly accept?: string | undefined;
  readonly validators?: Validators | undefined;
  /** The store has an earlier content, which a timeout will have served. */
  readonly isRefresh: boolean;
  readonly signal: AbortSignal;
}

export interface Response {
  readonly headers: IncomingHttpHeaders;
  /** Throws a `FetchFailure` if it is cut short. */
  readonly body: AsyncIterable<Buffer>;
  readonly discard: () => void;
  /** After redirects, and without a query. */
  readonly url: string;
  readonly validators: Validators | undefined;
}

const REDIRECTS = [301, 302, 303, 307, 308];
const CREDENTIALS_SECONDS = 60;
/** After the refresh of an index has timed out, for how long no other is tried, unless a request gets through. */
const DOWN_SECONDS = 30;

const unreachable = (reason: string): FetchFailure => new FetchFailure(503, `The upstream ${reason}.`);

/** `host` is set for another than the upstream's own. */
function failureOf(error: unknown, signal: AbortSignal, host?: string): FetchFailure {
  if (error instanceof FetchFailure) return error;
  if (signal.aborted) return unreachable(`took more than the limit of ${SECONDS.fetch / 60} minutes`);
  return unreachable(
    `${host ? `leads to ${host}, which ` : ""}could not be read (${(error as NodeJS.ErrnoException).code ?? "no reason"})`,
  );
}

function refusalOf({ statusCode = 0, headers }: IncomingMessage): FetchFailure {
  const given = headers["retry-after"] ?? "";
  const seconds = /^\d+$/.test(given) ? Number(given) : (Date.parse(given) - Date.now()) / 1000;
  const retryAfter = seconds > 0 ? Math.min(seconds, SECONDS.longestRetryAfter) : undefined;
  const advice = statusCode === 401 ? " Check the mirror's credentials." : "";
  const status = statusCode >= 500 || statusCode === 429 || statusCode === 408 ? 503 : 502;
  return new FetchFailure(status, `The upstream answered ${statusCode}.${advice}`, retryAfter);
}

/** Times have whole seconds, and nginx makes its tags from them: a file this new could change again unnoticed. */
function validatorsOf(
  { etag, "last-modified": modified, date }: IncomingHttpHeaders,
  asked: string,
): Validators | undefined {
  const age = (Date.parse(date ?? "") || Date.now()) - Date.parse(modified ?? "");
  return (etag ?? modified) === undefined || age < 2000 ? undefined : { asked, etag, modified };
}

async function* bodyOf(response: IncomingMessage, signal: AbortSignal): AsyncGenerator<Buffer> {
  try {
    yield* response as AsyncIterable<Buffer>;
  } catch (error) {
    throw failureOf(error, signal);
  }
}

export class Upstream {
  private readonly root: URL;
  private readonly silence: number;
  /** A mirror has its own, since a connection that one may make is not open to all. */
  private readonly agents = {
    http: new http.Agent({ keepAlive: true }),
    https: new https.Agent({ keepAlive: true }),
  };
  private credentials?: { header: string; at: number };
  private timedOutAt = 0;

  constructor(
    private readonly mirror: OnDemandMirror,
    private readonly options: UpstreamOptions,
  ) {
    this.root = new URL(mirror.upstream);
    this.silence = Math.max(SECONDS.silence, ...protocolsOf(mirror).map(({ silence = 0 }) => silence));
  }

  /** Throws if it has just timed out. Otherwise each kept index of an install would wait for that again. */
  expectAlive(): void {
    if (Date.now() - this.timedOutAt < DOWN_SECONDS * 1000) throw unreachable("is not answering");
  }

  /** With `isOptional`, a 403 is a missing file, as S3 says of those. */
  async get(ask: Ask, isOptional = false): Promise<Response | "missing" | "unchanged"> {
    // Escaping leaves no colon in a path, so it can't pass for a URL.
    const asked = new URL(/^\w+:/.test(ask.source) ? ask.source : `./${ask.source}`, this.root);
    const known = ask.validators?.asked === asked.href ? ask.validators : undefined;
    let url = asked;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await this.send(url, await this.headersFor(url, ask, known), ask);
      const { statusCode = 0, headers } = response;
      const discard = (): void => void response.destroy();
      if (statusCode === 200) {
        const body = bodyOf(response, ask.signal);
        const validators = validatorsOf(headers, asked.href);
        return { headers, body, discard, url: url.origin + url.pathname, validators };
      }
      // Reading a short body to its end keeps the connection.
      if (statusCode === 304 || Number(headers["content-length"]) < 65_536)
        response.on("error", discard).resume();
      else discard();
      if (statusCode === 304 && known) return "unchanged";
      if (statusCode === 404 || statusCode === 410 || (statusCode === 403 && isOptional)) return "missing";
      const { location = "" } = headers;
      if (!REDIRECTS.includes(statusCode) || !location || !URL.canParse(location, url.href))
        throw refusalOf(response);
      url = new URL(location, url);
    }
    throw new FetchFailure(502, `The upstream redirects more than ${MAX_REDIRECTS} times.`);
  }

  close(): void {
    for (const agent of Object.values(this.agents)) agent.destroy();
  }

  private async headersFor(
    url: URL,
    { accept }: Ask,
    known: Validators | undefined,
  ): Promise<Record<string, string>> {
    return {
      "user-agent": this.options.userAgent,
      accept: accept ?? "*/*",
      "accept-encoding": accept ? "gzip" : "identity",
      ...(known?.etag
        ? { "if-none-match": known.etag }
        : known?.modified && { "if-modified-since": known.modified }),
      ...(this.mirror.credentials &&
        url.origin === this.root.origin && { authorization: await this.authorization() }),
    };
  }

  /** Read again each minute, so that a new secret needs no deploy. */
  private async authorization(): Promise<string> {
    if (!this.credentials || Date.now() - this.credentials.at > CREDENTIALS_SECONDS * 1000) {
      const secret = await this.options.readCredentials(this.mirror).catch((error: Error) => {
        throw new FetchFailure(503, `The mirror's credentials can't be read (${error.name}).`);
      });
      this.credentials = { header: authorizationOf(this.mirror, secret), at: Date.now() };
    }
    return this.credentials.header;
  }

  private send(url: URL, headers: Record<string, string>, ask: Ask): Promise<IncomingMessage> {
    const { signal, isRefresh } = ask;
    const lookup = admit(this.mirror, url);
    const [client, agent] = url.protocol === "https:" ? [https, this.agents.https] : [http, this.agents.http];
    return new Promise((resolve, reject) => {
      let response: IncomingMessage | undefined;
      const request = client.get(url, { headers, agent, lookup, signal, timeout: SECONDS.connect * 1000 });
      // This one counts from when the connection is made.
      request.setTimeout(this.silence * 1000, () => {
        if (!response && isRefresh && url.origin === this.root.origin) this.timedOutAt = Date.now();
        (response ?? request).destroy(unreachable("did not answer in time"));
      });
      request.on("response", (answer) => {
        this.timedOutAt = 0;
        resolve((response = answer));
      });
      request.on("error", (error: NodeJS.ErrnoException) => {
        // A connection may have died while Lambda had the process frozen.
        if (!response && request.reusedSocket && error.code === "ECONNRESET")
          resolve(this.send(url, headers, ask));
        else reject(failureOf(error, signal, url.origin === this.root.origin ? undefined : url.host));
      });
    });
  }
}

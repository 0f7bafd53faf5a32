// Gets one file from the upstream, and checks it. Nothing here touches the store.
import type { Content, FileClaim } from "../../kinds/common/protocol";
import { escapePath } from "../../kinds/common/routing";
import { BYTES } from "../limits";
import type { Wanted } from "../route";
import { blobId } from "../store/keys";
import type { Kept } from "../store/record";
import type { Body } from "../store/store";
import { contentOf, gunzip, matches, startOf } from "./content";
import { FetchFailure, WrongBytes } from "./failure";
import { type Spool, tooLarge } from "./spool";
import type { Response, Upstream } from "./upstream";

export interface Means {
  readonly upstream: Upstream;
  readonly spool: Spool;
  readonly signal: AbortSignal;
}

/** A file as the upstream has it now. */
export interface Download {
  readonly wanted: Wanted;
  readonly file: Kept;
  /** Absent if the store has these bytes already. */
  readonly fetched?: { readonly body: Body; readonly content: Content; readonly isVouchedFor: boolean };
}

interface DownloadOptions {
  readonly claim?: FileClaim | undefined;
  /** What the store has of it. */
  readonly kept?: Kept | null | undefined;
  readonly isOptional?: boolean;
}

const GZIP_FILE = /\.(gz|tgz|apk|crate|db|files)$/;
const WEB_PAGE = /^\s*<(!doctype )?html/i;
const MEDIA_TYPE = /^[\w.+-]{1,40}\/[\w.+-]{1,60}(; ?charset=[\w-]{1,20})?$/;

/**
 * The contents that an answer may stand for, the likeliest first. Many servers call a `.gz` file gzip-encoded, and
 * undoing that would void its digest. Others compress what they were asked not to.
 */
async function* readings(
  wire: Body,
  { headers }: Response,
  wanted: Wanted,
  spool: Spool,
): AsyncGenerator<Body> {
  const encoding = headers["content-encoding"]?.toLowerCase() ?? "identity";
  if (encoding === "identity") {
    yield wire;
    return;
  }
  if (!/^(x-)?gzip$/.test(encoding))
    throw new FetchFailure(502, "The upstream used an encoding that was not asked for.");
  const isGzipFile = !wanted.accept && GZIP_FILE.test(wanted.path);
  if (isGzipFile) yield wire;
  const decoded = await spool.take(gunzip(wire.read()), limitOf(wanted)).catch((error: unknown) => {
    throw error instanceof FetchFailure ? error : new WrongBytes(wanted.path);
  });
  yield decoded;
  if (!isGzipFile) yield wire;
}

const limitOf = ({ accept }: Wanted): number => (accept ? BYTES.parsedIndex : BYTES.file);

async function receive(
  response: Response,
  wanted: Wanted,
  spool: Spool,
  { claim, kept }: DownloadOptions,
): Promise<Download> {
  const { headers, url, validators } = response;
  if (Number(headers["content-length"]) > limitOf(wanted)) {
    response.discard();
    throw tooLarge(limitOf(wanted));
  }
  const wire = await spool.take(response.body, limitOf(wanted));
  for await (const body of readings(wire, response, wanted, spool)) {
    const content = contentOf(body, url);
    if (claim && !(await matches(claim, body, () => content, wanted))) continue;
    // Such as a portal's, with status 200. It would be kept for good, or void a signed index.
    const mayBePage =
      claim?.digest !== undefined ||
      (wanted.changes && wanted.group.length === 1) ||
      /\.html?$/.test(wanted.path);
    if (!mayBePage && WEB_PAGE.test((await startOf(body)).toString("latin1", 0, 100)))
      throw new FetchFailure(502, `The upstream sent a web page in the place of ${wanted.path}.`);
    const { size, sha256, md5 } = body;
    // An index that has moved is read again, since its links may be relative.
    const hasMoved = wanted.claims !== undefined && kept?.url !== url;
    if (kept?.sha256 === sha256 && !hasMoved) return { wanted, file: { ...kept, validators } };
    const given = headers["content-type"] ?? "";
    const type = MEDIA_TYPE.test(given) ? given : "application/octet-stream";
    const file = {
      blob: blobId(wanted.path, sha256),
      size,
      sha256,
      md5,
      type,
      kinds: wanted.kinds,
      since: Date.now(),
      url,
      validators,
    };
    return { wanted, file, fetched: { body, content, isVouchedFor: claim?.digest !== undefined } };
  }
  throw new WrongBytes(wanted.path);
}

/** Tries each place where the file may be. Gives `null` if all say that they lack it. */
export async function download(
  { upstream, spool, signal }: Means,
  wanted: Wanted,
  options: DownloadOptions = {},
): Promise<Download | null> {
  const { claim, isOptional } = options;
  // What was kept while the mirror had another kind has yet to be read as this one.
  const kept = options.kept?.kinds === wanted.kinds ? options.kept : undefined;
  if ((claim?.size ?? 0) > BYTES.file) throw tooLarge(BYTES.file);
  let failure: FetchFailure | undefined;
  for (const source of claim?.sources ?? [wanted.source ?? escapePath(wanted.path)]) {
    try {
      const ask = {
        source,
        accept: wanted.accept,
        validators: kept?.validators,
        isRefresh: Boolean(kept),
        signal,
      };
      const response = await upstream.get(ask, isOptional);
      if (response === "unchanged" && kept) return { wanted, file: kept };
      if (typeof response === "object") return await receive(response, wanted, spool, { claim, kept });
    } catch (error) {
      if (!(error instanceof FetchFailure) || error.status === 503) throw error;
      failure = error;
    }
  }
  if (failure) throw failure;
  return null;
}

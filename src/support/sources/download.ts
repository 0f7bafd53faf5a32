import { UserError } from "../errors";
import { displayUrl } from "./credentials";
import { MAX_BYTES, MAX_SECONDS, tooLarge, tooSlow } from "./limits";

export interface Download {
  readonly ok: boolean;
  readonly status: number;
  readonly headers: Headers;
  readonly body: Buffer;
  /** Where the answer came from, after redirects. */
  readonly url: string;
}

/** A GET within the limits of time and size. Credentials don't follow a redirect to another origin. */
export async function download(
  address: URL,
  options: { token?: string; maxBytes?: number } = {},
): Promise<Download> {
  const { token, maxBytes = MAX_BYTES } = options;
  const origin = displayUrl(address);
  const signal = AbortSignal.timeout(MAX_SECONDS * 1000);
  const url = new URL(address);
  url.username = url.password = "";
  try {
    const authorization = token ? `Bearer ${token}` : basicAuthorization(address);
    const response = await fetch(url, { signal, headers: authorization ? { authorization } : {} });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (response.body as AsyncIterable<Uint8Array> | null) ?? []) {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge(origin, maxBytes);
      chunks.push(chunk);
    }
    const { ok, status, headers } = response;
    return { ok, status, headers, body: Buffer.concat(chunks), url: response.url };
  } catch (error) {
    if (error instanceof UserError) throw error;
    if (signal.aborted) throw tooSlow(origin);
    // Only the cause is quoted: the error itself may repeat a header.
    const reason = (error as { cause?: Error }).cause?.message ?? "the URL or its credentials are malformed";
    throw new UserError("fetch-failed", { message: `Could not download ${origin}: ${reason}.` });
  }
}

function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64")}`;
}

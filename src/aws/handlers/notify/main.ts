import { readSecret } from "../secret";
import type { NotifyEnvironment } from "./settings";
import { slackText } from "./wording";

const POST_MILLISECONDS = 10_000;

interface SnsEvent {
  readonly Records: readonly {
    readonly Sns: { readonly Subject?: string | null; readonly Message: string };
  }[];
}

/** Passes the alert topic's messages on. It throws when one is not taken, so that Lambda tries again. */
export async function handler({ Records }: SnsEvent): Promise<void> {
  const { LABEL, URL_STORE, URL_NAME, URL_REGION } = process.env as NotifyEnvironment;
  const secret = URL_STORE === "ssm" ? { ssm: URL_NAME } : { secretsManager: URL_NAME };
  // Read each time, so that a new URL needs no deploy.
  const url = (await readSecret(secret, URL_REGION))?.trim() ?? "";
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Error("The secret of alerts.webhook must hold a URL and nothing else.");
  }
  for (const { Sns } of Records) await post(url, slackText(LABEL, Sns.Subject, Sns.Message));
}

async function post(url: string, text: string): Promise<void> {
  // Lambda logs what is thrown, and both fetch's errors and a server's answer may quote the URL.
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ text }),
    redirect: "manual",
    signal: AbortSignal.timeout(POST_MILLISECONDS),
  }).catch(() => undefined);
  if (!response) throw new Error("The webhook could not be reached.");
  await response.body?.cancel();
  if (!response.ok) throw new Error(`The webhook answered ${response.status}.`);
}

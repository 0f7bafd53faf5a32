// The two functions of modules/on-demand.
import { tmpdir } from "node:os";
import { Lambda } from "@aws-sdk/client-lambda";
import { Filler } from "../../../mirror/on-demand/filler";
import { answer } from "../../../mirror/on-demand/front";
import type { Fill, Job, JobResult } from "../../../mirror/on-demand/job";
import { type OnDemandSettings, SETTINGS_KEY } from "../../../mirror/on-demand/settings";
import { readSecret } from "../secret";
import { variable } from "../settings";
import { bucketStore } from "./bucket";
import { logLine } from "./log";

interface UrlEvent {
  readonly rawPath: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly requestContext: { readonly http: { readonly method: string } };
}

interface UrlResult {
  readonly statusCode: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
  readonly isBase64Encoded: true;
}

const name = variable("NAME");
const store = bucketStore(variable("BUCKET"));
const lambda = new Lambda({});
let settings: OnDemandSettings | undefined;
let running: Filler | undefined;

async function readSettings(): Promise<OnDemandSettings> {
  const found = await store.read(SETTINGS_KEY);
  if (found) return JSON.parse(found.bytes.toString()) as OnDemandSettings;
  throw new Error(`${SETTINGS_KEY} is missing from the bucket. Apply the stage to restore it.`);
}

/** Lambda freezes the front once it has answered, but runs the filler to its end whether or not the caller stays. */
const fill: Fill = async (job, abortSignal) => {
  const invocation = { FunctionName: `${name}-filler`, Payload: JSON.stringify(job) };
  const { Payload, FunctionError } = await lambda.invoke(invocation, { abortSignal });
  const text = Payload?.transformToString() ?? "";
  if (FunctionError) throw new Error(`The filler failed: ${text}`);
  return JSON.parse(text) as JobResult;
};

export async function front({ rawPath, headers, requestContext }: UrlEvent): Promise<UrlResult> {
  const { mirrors } = (settings ??= await readSettings());
  const request = { method: requestContext.http.method, uri: rawPath, headers };
  const given = await answer({ mirrors, store, fill, onError: console.error }, request);
  return {
    statusCode: given.status,
    headers: given.headers,
    body: given.body?.toString("base64") ?? "",
    isBase64Encoded: true,
  };
}

export async function filler(job: Job): Promise<JobResult> {
  running ??= new Filler({
    settings: await readSettings(),
    store,
    scratch: tmpdir(),
    readCredentials: async ({ credentials }) => (credentials && (await readSecret(credentials))) ?? "",
    // Lambda's console would put a time and a request id in front.
    onEvent: (event) => process.stdout.write(`${logLine(name, event)}\n`),
  });
  return running.run(job);
}

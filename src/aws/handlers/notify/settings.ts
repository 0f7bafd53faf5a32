/** What the construct tells the handler, as environment variables. */
export type NotifyEnvironment = Readonly<{
  /** Starts each line, since several stages may share a channel. */
  LABEL: string;
  /** The service that holds the webhook's URL, and its name there. */
  URL_STORE: "ssm" | "secretsManager";
  URL_NAME: string;
  /** That service's region, which need not be the function's. */
  URL_REGION: string;
}>;

/** What the construct tells the handler, as environment variables. */
export type WatchEnvironment = Readonly<
  Record<
    "SITE" | "STAGE" | "SITE_URL" | "PACKAGE_BUCKET" | "CONFIG_BUCKET" | "VISITS_PER_RUN" | "ALERT_TOPIC_ARN",
    string
  > &
    Partial<Record<"SITE_TITLE" | "SITE_CONTACT" | "TOKEN_STORE_ARN", string>>
>;

/** What the construct tells the handler, as environment variables. */
export type RenewalEnvironment = Readonly<
  Record<
    "DOMAIN" | "ACME_DIRECTORY" | "ZONE_ID" | "DISTRIBUTION_ID" | "CERTIFICATE_PATH" | "METRIC_NAMESPACE",
    string
  >
>;

/** The metric has one dimension, `Domain`. */
export const DAYS_LEFT_METRIC = "CertificateDaysLeft";

/** Starts the name of each certificate that the handler uploads, and so may delete. */
export const CERTIFICATE_PREFIX = "mirrorform-";

export function challengeRecord(domain: string): string {
  return `_acme-challenge.${domain.toLowerCase()}`;
}

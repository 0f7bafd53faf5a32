/** A legacy log's 33 fields, in the order of its columns. */
export const LEGACY_FIELDS = `
  date time x-edge-location sc-bytes c-ip cs-method cs(Host) cs-uri-stem sc-status cs(Referer) cs(User-Agent)
  cs-uri-query cs(Cookie) x-edge-result-type x-edge-request-id x-host-header cs-protocol cs-bytes time-taken
  x-forwarded-for ssl-protocol ssl-cipher x-edge-response-result-type cs-protocol-version fle-status
  fle-encrypted-fields c-port time-to-first-byte x-edge-detailed-result-type sc-content-type sc-content-len
  sc-range-start sc-range-end`
  .trim()
  .split(/\s+/);

/** What is delivered where there is a choice. Files are read by position, so add new fields at the end. */
export const FIELDS = `
  date time x-edge-location sc-bytes c-ip cs-method cs-uri-stem sc-status cs(Referer) cs(User-Agent)
  x-edge-result-type x-edge-request-id cs-protocol time-taken x-edge-response-result-type
  x-edge-detailed-result-type sc-range-start sc-range-end`
  .trim()
  .split(/\s+/);

const TYPES: Readonly<Record<string, string>> = {
  date: "date",
  "sc-bytes": "bigint",
  "cs-bytes": "bigint",
  "sc-status": "int",
  "c-port": "int",
  "time-taken": "double",
  "time-to-first-byte": "double",
  "sc-content-len": "bigint",
  "sc-range-start": "bigint",
  "sc-range-end": "bigint",
};

/** `cs(User-Agent)` is the column `cs_user_agent`. */
export function column(field: string): { name: string; type: string } {
  return { name: field.toLowerCase().replace(")", "").replace(/\W/g, "_"), type: TYPES[field] ?? "string" };
}

interface Query {
  readonly description: string;
  readonly sql: string;
}

const GIGABYTES = "round(sum(sc_bytes) / 1e9, 2) AS gigabytes";
// x_edge_result_type turns to Error when a client hangs up, even on a hit.
const HIT = "x_edge_response_result_type IN ('Hit', 'RefreshHit')";
const CACHEABLE = "x_edge_response_result_type IN ('Hit', 'RefreshHit', 'Miss')";
const MIRROR = "split_part(cs_uri_stem, '/', 2) AS mirror";
const WEEK_START = "current_date - interval '6' day";

/** The saved queries, by name. Each covers today and the six days before, in UTC. */
export function logQueries(table: string, { partitioned }: { partitioned: boolean }): Record<string, Query> {
  const folders = partitioned ? ` AND day >= date_format(${WEEK_START}, '%Y/%m/%d')` : "";
  const week = `"date" >= ${WEEK_START}${folders}`;
  const query = (description: string, columns: string[], ...clauses: string[]): Query => ({
    description: `${description}, over the last 7 days`,
    sql: [`SELECT ${columns.join(",\n       ")}`, `FROM ${table}`, `WHERE ${week}`, ...clauses].join("\n"),
  });
  const top = ["GROUP BY 1", "ORDER BY sum(sc_bytes) DESC", "LIMIT 100"];

  return {
    "top-clients": query(
      "The addresses that downloaded most",
      [
        "c_ip AS address",
        GIGABYTES,
        "count(*) AS requests",
        // CloudFront writes the header percent-encoded.
        "url_decode(max_by(cs_user_agent, sc_bytes)) AS agent",
        "max_by(cs_uri_stem, sc_bytes) AS largest_download",
      ],
      ...top,
    ),
    "top-files": query(
      "The files that made most traffic",
      ["cs_uri_stem AS path", GIGABYTES, "count(*) AS requests", "approx_distinct(c_ip) AS clients"],
      ...top,
    ),
    "traffic-by-mirror": query(
      "Traffic by the first folder of the path",
      [MIRROR, GIGABYTES, "count(*) AS requests", "approx_distinct(c_ip) AS clients"],
      "  AND sc_status < 400",
      "GROUP BY 1",
      "ORDER BY sum(sc_bytes) DESC",
    ),
    "hit-rate": query(
      "The share of requests and of bytes that came from the cache, by mirror",
      [
        MIRROR,
        "count(*) AS requests",
        `round(100e0 * count_if(${HIT}) / count(*), 1) AS percent_of_requests`,
        `round(100e0 * sum(if(${HIT}, sc_bytes, 0)) / nullif(sum(sc_bytes), 0), 1) AS percent_of_bytes`,
      ],
      `  AND ${CACHEABLE}`,
      "GROUP BY 1",
      "ORDER BY count(*) DESC",
    ),
    errors: query(
      "Failed requests, 5xx first",
      [
        "sc_status AS status",
        "x_edge_detailed_result_type AS cause",
        "cs_uri_stem AS path",
        "count(*) AS requests",
      ],
      "  AND sc_status >= 400",
      "GROUP BY 1, 2, 3",
      "ORDER BY sc_status >= 500 DESC, count(*) DESC",
      "LIMIT 100",
    ),
  };
}

import * as z from "zod";
import { DAY, MINUTE } from "../../../support/units";
import { DEFAULT_KIND, KINDS, usualMethod } from "../../kinds";
import { MAX_WORKERS } from "./hosts";
import { job } from "./job";
import { jobRules } from "./job-rules";
import { fetchesOnDemand, onDemand, onDemandRules, rootOf } from "./on-demand";
import { presentation } from "./portal";
import { upstream } from "./upstream";
import { duration, integer, listOf, oneOf, rule, size } from "./values";

export const mirror = z
  .strictObject({
    kind: listOf(oneOf("kind", KINDS))
      .prefault(DEFAULT_KIND)
      .describe(`What the mirror holds, one or several of ${KINDS.map((kind) => `\`${kind}\``).join(", ")}.`),
    upstream: upstream.describe(
      "Where to sync from: `rsync://host/module/`, `host::module/` or `user@host:path/`; with a `command`, any URL. On demand, the http(s) root that the mirror stands for.",
    ),
    every: duration(
      (seconds) => seconds % MINUTE === 0 && seconds >= MINUTE && seconds <= 365 * DAY,
      "Write a whole number of minutes, from 1m to 365d.",
    )
      .prefault("12h")
      .describe("The pause between the end of one sync and the start of the next, in whole minutes."),
    size: size((bytes) => bytes > 0 && bytes <= 1e15, "Write a size above zero, up to 1PB.")
      .optional()
      .describe(
        "Roughly how much the mirror holds, or on demand will come to hold. It is an estimate, not a quota.",
      ),
    worker: integer(1, MAX_WORKERS).optional().describe("Pins the mirror to one worker, counted from 1."),
    ...presentation,
    ...job,
    ...onDemand,
  })
  .check(
    rule(["kind"], ({ kind }, report) => {
      if (kind.length === 0) report(["kind"], "The list is empty.", "Name a kind, or remove the key.");
    }),
    ...jobRules,
    ...onDemandRules,
  )
  .transform((given) => {
    if (fetchesOnDemand(given))
      return { ...given, upstream: rootOf(given.upstream, given.kind), method: "on-demand" as const };
    // Without the slash, tunasync's worker panics. A command gets any other URL as it was written.
    const needsSlash = given.command === undefined || /^rsync:\/\/[^/]+\//.test(given.upstream);
    const upstream = needsSlash && !given.upstream.endsWith("/") ? `${given.upstream}/` : given.upstream;
    return { ...given, upstream, method: given.method ?? usualMethod(given.kind, given.command) };
  });

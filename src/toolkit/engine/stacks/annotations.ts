import { join } from "node:path";
import { readJson } from "../../../support/json";
import { MANIFEST_FILE } from "../../terraform/manifest";
import type { Finding } from "../../plan/model";

/** What a construct said of itself while it was synthesized, through cdktf's `Annotations`. */
export interface Annotation {
  readonly stack: string;
  readonly level: "info" | "warning" | "error";
  /** The construct's. */
  readonly path: string;
  readonly message: string;
}

const LEVELS: Readonly<Record<string, Annotation["level"]>> = {
  "@cdktf/warn": "warning",
  "@cdktf/error": "error",
};

export function readAnnotations(outdir: string): Annotation[] {
  const stacks = readJson(join(outdir, MANIFEST_FILE)).get("stacks")?.entries ?? [];
  return stacks.flatMap(([stack, entry]) =>
    (entry.get("annotations")?.items ?? []).map((item) => ({
      stack,
      level: LEVELS[item.get("level")?.string ?? ""] ?? "info",
      path: item.get("constructPath")?.string ?? stack,
      message: item.get("message")?.string ?? "",
    })),
  );
}

/** Returns the warnings of these stacks' constructs, for a report. */
export function constructWarnings(outdir: string, stacks: readonly { readonly name: string }[]): Finding[] {
  return readAnnotations(outdir)
    .filter(({ stack, level }) => level === "warning" && stacks.some(({ name }) => name === stack))
    .map(({ stack, path, message }) => ({
      rule: "construct",
      level: "warning",
      stack,
      address: path,
      message,
    }));
}

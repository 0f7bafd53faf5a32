import type { BlueprintFile, EffectiveSite, Setting } from "../operations/blueprint/show";
import type { BlueprintUpdate } from "../operations/blueprint/update";
import { printable } from "../support/wording";
import { isObject } from "../support/objects";
import { paragraphs } from "./format";

const FILES_SHOWN = 30;
const WIDEST_ALIGNED = 72;

export function describeSite({ blueprints, stages }: EffectiveSite): string {
  return paragraphs(
    section("Blueprints:", blueprints.map(describeFile)),
    ...stages.map(({ name, values }) =>
      section(
        `Stage ${name}:`,
        commented(values.map((each) => [`${each.key}: ${value(each)}`, origin(each)])),
      ),
    ),
  );
}

export function describeUpdate({ before, after, changes, overrides, files }: BlueprintUpdate): string {
  const changed = changes.map(({ key, before: was, after: is, stages }): [string, string] => {
    const sides = [was, is].filter((side) => side !== undefined);
    const sign = was && is ? "~" : is ? "+" : "-";
    const where = sides.slice(-1).map(origin).join("");
    return [`${sign} ${key}: ${sides.map(value).join(" -> ")}`, `${where}, in ${stages.join(", ")}`];
  });
  const kept = overrides.map(({ key, local, blueprint, blueprintBefore, stages }): [string, string] => {
    const theirs = blueprintBefore ? `goes from ${value(blueprintBefore)} to` : "has";
    const where = `${origin(local)}, in ${stages.join(", ")}`;
    return [`= ${key}: ${value(local)} (the blueprint ${theirs} ${value(blueprint)})`, where];
  });
  const more = files.length > FILES_SHOWN ? [`and ${files.length - FILES_SHOWN} more`] : [];
  return paragraphs(
    section("From:", before.map(describeFile)),
    section("To:", after.map(describeFile)),
    section("Changes to the effective site:", commented(changed)) ||
      "No value of the effective site changes.",
    section("Local settings that stay:", commented(kept)),
    section("Files that differ:", [...files.slice(0, FILES_SHOWN), ...more]),
  );
}

function describeFile({ file, source, commit }: BlueprintFile): string {
  return source ? `${file}  ${source}  ${commit}` : file;
}

function origin({ origin, file, line }: Setting): string {
  return origin === "file" ? `${file}:${line}` : origin;
}

function value(setting: Setting): string {
  return flow(setting.value);
}

/** On one line, as YAML would take it. */
function flow(data: unknown): string {
  if (Array.isArray(data)) return `[${data.map(flow).join(", ")}]`;
  if (isObject(data))
    return `{ ${Object.entries(data)
      .map(([key, item]) => `${key}: ${flow(item)}`)
      .join(", ")} }`;
  return typeof data === "string" && /^[\w./][\w./:@*=+?&-]*$/.test(data) ? data : JSON.stringify(data);
}

function commented(rows: readonly [text: string, comment: string][]): string[] {
  const width = rows.reduce(
    (most, [{ length }]) => (length > WIDEST_ALIGNED ? most : Math.max(most, length)),
    0,
  );
  return rows.map(([text, comment]) => `${text.padEnd(width)}  # ${comment}`);
}

function section(title: string, lines: readonly string[]): string {
  // A key or a file name is someone else's text, and must neither start a line of its own nor turn one round.
  return lines.length > 0 ? [title, ...lines.map((line) => `  ${printable(line)}`)].join("\n") : "";
}

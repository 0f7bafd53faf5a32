// Rewrites the marked part of each module's README, docs/hcl-teams.md and docs/deploying.md.
// With --check, only says which are stale.
// Usage: generate-module-docs.ts [--check] [PROJECT_FOLDER]
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { parseArgs } from "node:util";
import { UserError } from "../src/support/errors";
import { packagePath } from "../src/support/package";
import { reportErrors } from "../src/support/report";
import { type DefaultValue, formatType, formatValue, readModule } from "../src/toolkit/hcl/module";
import { code, formatted, keepCurrent, table } from "./generated";

const BEGIN = "<!-- BEGIN GENERATED -->";
const END = "<!-- END GENERATED -->";

/** Descriptions are plain text, in which `kms:*` starts no emphasis. */
const prose = (text = ""): string => text.replace(/[\\*<[]/g, "\\$&");

function defaultCell(fallback: DefaultValue | undefined): string {
  if (!fallback) return "required";
  return code(fallback.value === undefined ? fallback.text : formatValue(fallback.value));
}

/** The example, which the tests validate, with its sources as another repository would write them. */
function usage(folder: string, name: string): string {
  return readFileSync(join(folder, "examples/basic/main.tf"), "utf8").replace(
    /(source\s*=\s*)"(\.\.[^"]*)"/g,
    (_, start: string, path: string) =>
      `${start}"git::https://git.example.org/mirrorform.git//${posix.join("modules", name, "examples/basic", path)}?ref=main"`,
  );
}

function reference(folder: string, name: string): string {
  const { requiredVersion, providers, variables, outputs } = readModule(folder);
  const requirements = [
    { name: "Terraform or OpenTofu", source: undefined, version: requiredVersion },
    ...providers,
  ].map(({ name, source, version }) => [source ? code(source) : name, version ? code(version) : "any"]);
  const inputs = variables.map((input) => [
    code(input.name),
    prose(input.description),
    code(formatType(input.type)),
    defaultCell(input.default),
  ]);
  const results = outputs.map((output) => [code(output.name), prose(output.description)]);
  return [
    "## Usage",
    "From [examples/basic](examples/basic). Put in the address of your clone, and a tag or commit as `ref`.",
    `\`\`\`hcl\n${usage(folder, name)}\`\`\``,
    "## Requirements",
    table(["Name", "Version"], requirements),
    "## Inputs",
    table(["Name", "Description", "Type", "Default"], inputs),
    "## Outputs",
    table(["Name", "Description"], results),
  ].join("\n\n");
}

/** A module's row in the list: the first paragraph under its README's title, without links. */
function listRow(root: string, name: string): string[] {
  const [, summary = ""] = readFileSync(join(root, "modules", name, "README.md"), "utf8").split("\n\n");
  return [`[${name}](../modules/${name}/README.md)`, summary.replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")];
}

/** What modules/ci-role grants. */
function permissions(folder: string): string {
  const grants = JSON.parse(readFileSync(join(folder, "permissions.json"), "utf8")) as {
    service: string;
    on: string;
    read: string[];
    write: string[];
  }[];
  // Lists, since a table would be padded to the width of EC2's row.
  return grants
    .flatMap(({ service, on, read, write }) => [
      `- **${service}**${on === "any" ? "" : ` (${on})`}`,
      ...Object.entries({ Plan: read, Apply: write })
        .filter(([, actions]) => actions.length > 0)
        .map(([role, actions]) => `  - ${role}: ${actions.map(code).join(", ")}`),
    ])
    .join("\n");
}

async function refreshed(filepath: string, generated: string): Promise<string> {
  const text = existsSync(filepath) ? readFileSync(filepath, "utf8") : "";
  const [begin, end] = [text.indexOf(BEGIN), text.indexOf(END)];
  if (begin < 0 || end < begin) {
    throw new UserError("invalid-file", {
      message: `${filepath} has no place for its tables.`,
      fix: `Add the lines ${BEGIN} and ${END}.`,
    });
  }
  const fresh = [text.slice(0, begin) + BEGIN, generated, text.slice(end)].join("\n\n");
  return formatted(filepath, fresh);
}

async function main(): Promise<void> {
  const { positionals } = parseArgs({
    options: { check: { type: "boolean" } },
    allowPositionals: true,
  });
  const [root = packagePath()] = positionals;
  const names = readdirSync(join(root, "modules"))
    .filter((name) => existsSync(join(root, "modules", name, "main.tf")))
    .sort();

  const pages = new Map<string, string>();
  const add = async (page: string, generated: string): Promise<void> => {
    pages.set(page, await refreshed(join(root, page), generated));
  };
  for (const name of names)
    await add(`modules/${name}/README.md`, reference(join(root, "modules", name), name));
  const list = names.map((name) => listRow(root, name));
  await add("docs/hcl-teams.md", table(["Module", "Makes"], list));
  if (names.includes("ci-role")) await add("docs/deploying.md", permissions(join(root, "modules/ci-role")));

  keepCurrent(pages, root);
}

reportErrors(main);

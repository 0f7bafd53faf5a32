import { attributeOf } from "../export/items";
import { type Block, printHcl } from "../print";
import { readValue } from "../print/read-value";
import { inline } from "../print/write-inline";
import { nameOf, textArgument } from "./blocks";
import { example, type ExampleValues, type Interface } from "./example";
import type { Part } from "./part";
import { asLowerBound, providerAddress } from "./providers";
import { folderOf } from "./root";

const LONGEST_CELL = 60;

const prose = (text = ""): string => text.replace(/[\\*<[|]/g, "\\$&").replace(/\s+/g, " ");
const code = (text: string): string =>
  (text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``).replaceAll("|", "\\|");

function table(heading: string, columns: readonly string[], rows: readonly (readonly string[])[]): string[] {
  const lines = [columns, columns.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return rows.length === 0 ? [] : [`## ${heading}`, lines.join("\n")];
}

function cell(variable: Block, argument: string, absent: string): string {
  const value = attributeOf(variable, argument)?.value;
  if (!value) return absent;
  const text = inline(readValue(value));
  return text.length > LONGEST_CELL ? "See [variables.tf](variables.tf)" : code(text);
}

export interface ReadmeOptions {
  /** The first paragraph. Without it, one that names the stacks. */
  readonly summary?: string;
  /** Markdown that follows the usage. */
  readonly notes?: string;
  readonly example?: ExampleValues;
}

export function readme(module: Interface, parts: readonly Part[], options: ReadmeOptions): string {
  const { requirements, uses, variables, outputs } = module;
  const root = example(module, options.example ?? {}, `./${module.folder}`);
  const usage = ["variables.tf", "main.tf"].flatMap((file) => root.get(file) ?? []);
  const aliases = (provider: string): string[] => [
    ...new Set(
      uses.flatMap((use) =>
        use.provider === provider && use.moduleAlias ? code(providerAddress(provider, use.moduleAlias)) : [],
      ),
    ),
  ];
  const versions = [
    [
      "Terraform or OpenTofu",
      requirements.terraform.map((each) => code(asLowerBound(each))).join(", ") || "any",
      "",
    ],
    ...[...requirements.providers].map(([provider, { source, version }]) => [
      code(source),
      version ? code(asLowerBound(version)) : "any",
      aliases(provider).join(", "),
    ]),
  ];
  const after = ({ stack }: Part): string =>
    parts
      .flatMap((other) => (stack.dependencies.includes(other.stack.name) ? other.stack.part : []))
      .join(", ");
  return `${[
    `# ${prose(module.folder)}`,
    options.summary ??
      `A Terraform module, exported from the CDKTF ${parts.length > 1 ? "stacks" : "stack"} ${parts.map(({ stack }) => code(stack.name)).join(", ")}.`,
    "## Usage",
    "The module has no backend and configures no provider. The state, the credentials, the region and the default tags are your root's. [examples/basic](examples/basic) is such a root.",
    `\`\`\`hcl\n${printHcl(usage)}\`\`\``,
    ...(options.notes === undefined ? [] : [options.notes.trim()]),
    ...table("Requirements", ["Name", "Version", "Aliases to pass"], versions),
    ...table(
      "Inputs",
      ["Name", "Description", "Type", "Default"],
      variables.map((each) => [
        code(nameOf(each)),
        prose(textArgument(each, "description")),
        cell(each, "type", "`any`"),
        cell(each, "default", "required"),
      ]),
    ),
    ...table(
      "Outputs",
      ["Name", "Description"],
      outputs.map((each) => [code(nameOf(each)), prose(textArgument(each, "description"))]),
    ),
    ...table(
      "Parts",
      ["Part", "Comes after"],
      parts.length > 1 ? parts.map((part) => [`[${part.stack.part}](${folderOf(part)})`, after(part)]) : [],
    ),
  ].join("\n\n")}\n`;
}

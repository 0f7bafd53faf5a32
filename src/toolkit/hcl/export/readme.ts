import { quote } from "shell-quote";
import { UserError } from "../../../support/errors";
import { series } from "../../../support/wording";
import { backendOf, readConfiguration } from "../../engine/stacks/configuration";
import { inDependencyOrder } from "../../engine/stacks/graph";
import { STATE_PREFIX } from "../../engine/stacks/stages";
import { link } from "../../engine/stacks/upstream";
import { code, fence } from "../../review/markdown-syntax";
import type { SynthesizedStack } from "../../terraform/manifest";

export interface ReadmeStack extends SynthesizedStack {
  /** Its folder, from the export's. */
  readonly way: string;
  /** The sensitive variables whose values were left out. */
  readonly withheld: readonly string[];
}

const bucketOf = (stack: SynthesizedStack): unknown => {
  const { type, settings } = backendOf(readConfiguration(stack));
  return type === "s3" ? settings.bucket : undefined;
};

/** Whether it is a state stack, which creates the bucket that its own state is in. */
const createsBackend = (stack: SynthesizedStack): boolean =>
  stack.name.startsWith(STATE_PREFIX) && bucketOf(stack) !== undefined;

/** Sorts each stack after those that it depends on, whose state it reads, or that create its backend. */
function inOrder(stacks: readonly ReadmeStack[]): readonly ReadmeStack[] {
  const names = stacks.map(({ name }) => name);
  const linked = link(stacks);
  const all = stacks.map((stack, index) => {
    const homes = stacks.filter(
      (other) => !createsBackend(stack) && createsBackend(other) && bucketOf(other) === bucketOf(stack),
    );
    const needed = new Set([...homes.map(({ name }) => name), ...(linked[index]?.dependencies ?? [])]);
    return { ...stack, dependencies: [...needed].filter((name) => names.includes(name)) };
  });
  try {
    return inDependencyOrder(all);
  } catch (error) {
    // Stacks that read each other's states have no order, and can still be exported.
    if (error instanceof UserError) return all;
    throw error;
  }
}

const terraformIn = ({ way }: ReadmeStack): string =>
  way === "." ? "terraform" : `terraform -chdir=${quote([way])}`;
const deploy = (stack: ReadmeStack): string => `${terraformIn(stack)} init && ${terraformIn(stack)} apply`;

function table(stacks: readonly ReadmeStack[]): string {
  const cell = (names: readonly string[]): string => names.map(code).join(", ").replaceAll("|", "\\|");
  const rows = stacks.map(
    ({ name, dependencies }, index) => `| ${index + 1} | ${cell([name])} | ${cell(dependencies)} |`,
  );
  return ["| | Stack | Needs |", "| --- | --- | --- |", ...rows].join("\n");
}

function bootstrap(stack: ReadmeStack): string[] {
  const override = quote([`${stack.way}/local_override.tf`]);
  return [
    `## Applying ${code(stack.name)} for the first time`,
    "This stack creates the bucket that holds the states, its own too. If that bucket exists, as it does after " +
      "`mirrorform bootstrap`, skip this. Otherwise apply the stack with a local state first, and move that in:",
    fence("sh", [
      `printf 'terraform {\\n  backend "local" {}\\n}\\n' > ${override}`,
      deploy(stack),
      `rm ${override} && ${terraformIn(stack)} init -migrate-state`,
    ]),
  ];
}

const RENAMED = [
  "## New names",
  "`moved.tf` leads from the app's names to the ones here, so the first apply only moves objects in the state and adds " +
    "outputs. A stack that reads those outputs can be planned once their stack is applied.",
  "**From then on, don't deploy that stack from the CDKTF app:** it would destroy what was moved and create it again. " +
    "Delete `moved.tf` once every workspace of every stack is applied.",
];

/** Returns the page that says how to run an export. It holds no path outside the export, and no value. */
export function readme(exported: readonly ReadmeStack[], isRenamed: boolean): string {
  const stacks = inOrder(exported);
  const isOne = stacks.every(({ way }) => way === ".");
  const blocks = [
    "# Exported Terraform",
    `\`mirrorform hcl export\` wrote this from a CDKTF app. ${isOne ? "This folder" : "Each folder"} is a root module that ` +
      "uses the state that the app's stack has. `tofu` works in place of `terraform`.",
    ...(isOne ? [] : ["## The stacks, in order", table(stacks)]),
    "## Commands",
    isOne
      ? `Apply ${series(stacks.map(({ name }) => code(name)))} after any stack whose state it reads.`
      : "Apply in this order. Use `plan` in place of `apply` to only look.",
    fence("sh", stacks.map(deploy)),
    ...stacks
      .filter(({ withheld }) => withheld.length > 0)
      .map(
        ({ name, withheld }) =>
          `Sensitive values are left out. For ${code(name)}, set ${series(withheld.map((each) => code(`TF_VAR_${each}`)))}.`,
      ),
    ...(isRenamed ? RENAMED : []),
    ...stacks.filter(createsBackend).flatMap(bootstrap),
  ];
  return `${blocks.join("\n\n")}\n`;
}

import type { Command } from "commander";
import { type AttributeDrift, spelled, type StackDrift, type StageDrift } from "../../operations/results";
import { UserError } from "../../support/errors";
import { plural, printable } from "../../support/wording";
import { nothingDeployed, paragraphs, table } from "../format";
import { appOption, type CommonFlags, stageCommand, withVariables } from "../options";
import { printResult } from "../output";
import { withProgress } from "../progress";

export function addDrift(program: Command): void {
  withVariables(stageCommand(program, "drift", "show what was changed outside Terraform"))
    .addOption(appOption())
    .option("--detailed-exitcode", "exit 2 when something has drifted")
    .action(run);
}

async function run(flags: CommonFlags & { readonly detailedExitcode?: boolean }): Promise<void> {
  const found = await withProgress(flags, (await import("../../operations/drift")).drift);
  printResult(flags, found, render(found));
  const unchecked = found.stacks.filter(({ result }) => result === "unchecked").map(({ name }) => name);
  if (unchecked.length > 0)
    throw new UserError("terraform-failed", {
      message: `Couldn't check ${unchecked.join(", ")} for drift.`,
      fix: "If the reasons above are about AWS, run mirrorform doctor.",
    });
  if (flags.detailedExitcode && found.stacks.some(({ result }) => result === "drifted")) process.exitCode = 2;
}

function render({ stage, stacks }: StageDrift): string {
  if (stacks.every(({ result }) => result === "not-deployed")) return nothingDeployed(stage);
  const summary = ({ result, resources }: StackDrift): string =>
    ({
      clean: "no drift",
      drifted: `${plural(resources.length, "resource")} changed outside Terraform`,
      "not-deployed": "not deployed",
      unchecked: "could not be checked",
    })[result];
  return paragraphs(...stacks.map(details), table(stacks.map((stack) => [stack.name, summary(stack)])));
}

function details({ name, reason, resources }: StackDrift): string | false {
  const lines = [
    ...(reason?.split("\n") ?? []).map((line) => `  ${printable(line)}`.trimEnd()),
    ...resources.flatMap(({ address, gone, attributes }) =>
      gone
        ? [`  - ${printable(address)} is gone`]
        : [`  ~ ${printable(address)}`, table(attributes.map(row), "      ")],
    ),
  ];
  return lines.length > 0 && [printable(name), ...lines].join("\n");
}

function row({ path, before, after }: AttributeDrift): string[] {
  if (before === null) return [`+ ${path}`, spelled(after)];
  if (after === null) return [`- ${path}`, spelled(before)];
  return [`~ ${path}`, `${spelled(before)} -> ${spelled(after)}`];
}

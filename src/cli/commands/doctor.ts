import type { Command } from "commander";
import type { Check } from "../../operations/doctor/check";
import { plural } from "../../support/wording";
import { type CommonFlags, siteCommand } from "../options";
import { printResult } from "../output";
import { paragraphs, table } from "../format";

export function addDoctor(program: Command): void {
  siteCommand(
    program,
    "doctor",
    "check programs, credentials, account and hosted zone, and say how to mend each",
  )
    .option("--stage <name>", "only this stage")
    .action(async (flags: CommonFlags) => {
      const { ok, checks } = await (await import("../../operations/doctor")).doctor(flags);
      printResult(flags, { ok, checks }, render(checks));
      // A call that was given up on may still hold its socket open.
      process.stdout.write("", () => process.exit(ok ? 0 : 1));
    });
}

function render(checks: readonly Check[]): string {
  const rows = checks.flatMap(({ name, stage, result, message, fix }) => [
    [result, stage ? `${stage} ${name}` : name, message],
    ...(fix ? [["", "", fix]] : []),
  ]);
  const having = (wanted: Check["result"]): number => checks.filter(({ result }) => result === wanted).length;
  return paragraphs(
    table(rows),
    `${plural(having("failed"), "failure")}, ${plural(having("warning"), "warning")}.`,
  );
}

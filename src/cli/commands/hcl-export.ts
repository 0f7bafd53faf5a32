import type { Command } from "commander";
import { reportWarnings } from "../../support/report";
import type { ExportResult, Verdict } from "../../toolkit/hcl/export";
import { plural } from "../../support/wording";
import { jsonOption, varFileOption, type VariableFlags, variablesIn, varOption } from "../options";
import { printResult } from "../output";
import { interruption } from "../terminal";

const indent = (text: string): string => text.replace(/^(?=.)/gm, "  ");

function describeExport({ stacks, removed }: ExportResult): string[] {
  return [
    ...stacks.map(
      ({ name, folder, files }) => `Exported ${name} to ${folder} (${plural(files.length, "file")}).`,
    ),
    ...(removed.length > 0 ? [`Removed ${plural(removed.length, "stale file")}.`] : []),
  ];
}

function describeVerdict(verdict: Verdict): string {
  switch (verdict.status) {
    case "same":
      return `${verdict.stack}: the HCL plans the same as the JSON.`;
    case "unplannable":
      return `${verdict.stack}: can't be planned yet, so it is not verified.\n${indent(verdict.reason)}`;
    case "different":
      return [
        `${verdict.stack}: the plans differ in ${plural(verdict.differences.length, "place")}.`,
        ...verdict.differences.map(({ where, json, hcl }) =>
          indent(`${where}\n${indent(`JSON: ${json}\nHCL:  ${hcl}`)}`),
        ),
      ].join("\n");
  }
}

export function register(hcl: Command): void {
  hcl
    .command("export")
    .description("write one stack's folder, or a whole cdktf.out, as .tf files")
    .usage("<dir> --out <dir> [options]")
    .argument("<dir>", "cdktf.out, or one of the folders in cdktf.out/stacks")
    .requiredOption("--out <dir>", "the output folder")
    .option("--verify", "plan both forms, and fail unless every stack plans the same")
    .addOption(varOption())
    .addOption(varFileOption())
    .addOption(jsonOption())
    .action(
      async (from: string, options: VariableFlags & { out: string; verify?: boolean; json?: boolean }) => {
        const { exportHcl, verifyExport } = await import("../../toolkit/hcl/export");
        const signal = interruption();
        const result = await exportHcl({ from, out: options.out, signal, ...variablesIn(options) });
        reportWarnings(result.warnings);

        let verdicts: Verdict[] | undefined;
        if (options.verify) {
          console.error(`Planning ${plural(result.stacks.length, "stack")} as JSON and as HCL.`);
          let done = 0;
          const onVerdict = ({ stack }: Verdict): void =>
            console.error(`[${++done}/${result.stacks.length}] ${stack}`);
          verdicts = await verifyExport(result, { signal, onVerdict, ...variablesIn(options) });
          if (verdicts.some(({ status }) => status !== "same")) process.exitCode = 1;
        }
        const lines = [...describeExport(result), ...(verdicts ?? []).map(describeVerdict)];
        printResult(options, { ...result, verdicts }, lines.join("\n"));
      },
    );
}

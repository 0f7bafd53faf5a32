import type { Command } from "commander";
import type { ExportResult, Verdict } from "../../operations/hcl-export";
import { plural } from "../../support/wording";
import { type CommonFlags, jsonOption, varFileOption, varOption } from "../options";
import { printResult } from "../output";
import { withProgress } from "../progress";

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
    .action(async (from: string, flags: CommonFlags & { readonly out: string }) => {
      const result = await withProgress(
        { ...flags, from },
        (await import("../../operations/hcl-export")).hclExport,
      );
      const { verdicts = [] } = result;
      printResult(flags, result, [...describeExport(result), ...verdicts.map(describeVerdict)].join("\n"));
      if (verdicts.some(({ status }) => status !== "same")) process.exitCode = 1;
    });
}

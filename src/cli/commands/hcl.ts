import { type Command, InvalidArgumentError, Option } from "commander";
import type { BindOptions, BindResult } from "../../operations/hcl-bind";
import type { ExportResult, Verdict } from "../../operations/hcl-export";
import type { HclModuleOptions } from "../../operations/hcl-module";
import { UserError } from "../../support/errors";
import { plural, printable, series } from "../../support/wording";
import { type CommonFlags, jsonCommand, siteOption, withVariables } from "../options";
import { printResult } from "../output";
import { withProgress } from "../progress";

export function addHcl(program: Command): void {
  const hcl = program.command("hcl").description("cross between TypeScript and HCL, for any CDKTF app");
  addExport(hcl);
  addBind(hcl);
}

const indent = (text: string): string => text.replace(/^(?=.)/gm, "  ");

function describeExport({ stacks, removed }: ExportResult): string[] {
  return [
    ...stacks.map(({ name, folder, files, renamed }) => {
      const names = renamed ? `, ${plural(renamed.length, "new name")}` : "";
      return `Exported ${name} to ${folder} (${plural(files.length, "file")}${names}).`;
    }),
    ...(removed.length > 0 ? [`Removed ${plural(removed.length, "stale file")}.`] : []),
  ];
}

function describeVerdict(verdict: Verdict): string {
  switch (verdict.status) {
    case "same":
      return [
        `${verdict.stack}: the HCL plans the same as the JSON${verdict.moves ? `, but for ${plural(verdict.moves, "move")}` : ""}.`,
        ...(verdict.unstable ?? []).map((where) =>
          indent(`${where} differs on every plan, so it is not compared.`),
        ),
      ].join("\n");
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

const ONLY_FOR_A_MODULE = ["stage", "site", "variable", "describe", "account"] as const;

interface ExportFlags
  extends CommonFlags, Pick<HclModuleOptions, "out" | "variable" | "describe" | "account"> {
  readonly module?: boolean;
}

function named(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ""] = /^([^=]+)=([^]+)$/.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError("Write a name, = and the text.");
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`${name} is given twice.`);
  return { ...earlier, [name]: value };
}

function once(text: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError("Give it only once.");
  return text;
}

function addExport(hcl: Command): void {
  withVariables(jsonCommand(hcl, "export", "write one stack's folder, or a whole cdktf.out, as .tf files"))
    .usage("<dir> --out <dir> [options]")
    .argument("<dir>", "cdktf.out, or one of the folders in cdktf.out/stacks")
    .requiredOption("--out <dir>", "the output folder")
    .option("--rename", "give short snake_case names from the construct paths, with moved blocks")
    .option("--verify", "plan both forms, and fail unless every stack plans the same")
    .addOption(
      new Option("--module", "write one reusable module, with a README and an example").conflicts([
        "verify",
        "var",
        "varFile",
      ]),
    )
    .option("--stage <name>", "with --module: the stage whose stacks make the module")
    .addOption(siteOption())
    .option(
      "--variable <name=value>",
      "with --module: make a variable of this value, or of the argument at this address; repeatable",
      named,
    )
    .option("--describe <name=text>", "with --module: the description of a variable; repeatable", named)
    .option(
      "--account <id>",
      "with --module: the stacks' own AWS account, if their provider doesn't name it",
      once,
    )
    .action(async (from: string, flags: ExportFlags) => {
      if (flags.module) {
        const module = await withProgress(
          { ...flags, from },
          (await import("../../operations/hcl-module")).hclModule,
        );
        const readme = `The module is in ${flags.out}. Its README says how to call it.`;
        return printResult(flags, module, [...describeExport(module), readme].join("\n"));
      }
      const stray = ONLY_FOR_A_MODULE.find((name) => flags[name] !== undefined);
      if (stray)
        throw new UserError("invalid-argument", {
          message: `--${stray} is only for a module.`,
          fix: "Add --module, or leave it out.",
        });
      const result = await withProgress(
        { ...flags, from },
        (await import("../../operations/hcl-export")).hclExport,
      );
      const { verdicts = [] } = result;
      printResult(flags, result, [...describeExport(result), ...verdicts.map(describeVerdict)].join("\n"));
      if (verdicts.some(({ status }) => status !== "same")) process.exitCode = 1;
    });
}

interface BindFlags extends CommonFlags, Pick<BindOptions, "out" | "update" | "check"> {
  readonly name: string;
  readonly moduleVersion?: string;
  readonly lock?: string;
}

function addBind(hcl: Command): void {
  jsonCommand(hcl, "bind", "generate a typed class for an HCL module")
    .usage("<source> --name <class> --out <file> [options]")
    .argument("<source>", "a folder, a git URL or a registry address, as Terraform spells them")
    .requiredOption("--name <class>", "the name of the class")
    .requiredOption("--out <file>", "the TypeScript file to write")
    .option("--module-version <constraint>", 'for a registry module, such as "~> 5.1"')
    .option("--lock <file>", "the lock file (default: mirrorform.lock.json)")
    .option("--update", "pin a remote source and the providers' schemas afresh, and show what changed")
    .option("--check", "write nothing, and exit 1 unless the file and its pin are current")
    .action(async (source: string, flags: BindFlags) => {
      const { bindModule } = await import("../../operations/hcl-bind");
      const { name: className, out, moduleVersion: version, lock: lockFile, update, check } = flags;
      const options = { source, className, out, version, lockFile, update, check };
      const result = await withProgress(flags, ({ signal }) => bindModule({ ...options, signal }));
      if (result.status === "stale") process.exitCode = 1;
      printResult(flags, result, describeBinding(result));
    });
}

function describeBinding({ status, out, source, version, changes, schemas, untyped }: BindResult): string {
  const from = version ? `${source} ${version}` : source;
  const headline = {
    written: `Wrote ${out} from ${from}`,
    current: `${out} is current with ${from}`,
    stale: `${out} is not current with ${from}. Run again without --check.`,
  }[status];
  const lines = changes.map(({ breaking, message }) => `  ${breaking ? "!" : "+"} ${message}`);
  return [
    headline,
    // A check asks no provider, so it can't tell what a new binding would lack.
    ...(status === "stale" ? [] : describeTypes({ schemas, untyped })),
    ...(lines.length > 0 ? ["Changes to the module's interface:", ...lines] : []),
  ].join("\n");
}

function describeTypes({ schemas, untyped }: Pick<BindResult, "schemas" | "untyped">): string[] {
  const sources = printable(schemas).flatMap(({ provider, version, missing, problem }) => [
    ...(version ? [`Output types come from ${provider} ${version}.`] : []),
    ...(missing.length > 0
      ? [`No schema of ${series(missing, 3)} was at hand. To ask ${provider} again, add --update.`]
      : []),
    ...(problem ? [indent(`${provider} could not be asked: ${problem}`)] : []),
  ]);
  if (untyped.length === 0) return sources;
  return [...sources, `Not fully typed, ${plural(untyped.length, "output")}: ${series(untyped)}.`];
}

import type { Command } from "commander";
import type { BindResult } from "../../operations/hcl-bind";
import { jsonOption } from "../options";
import { printResult } from "../output";

interface Flags {
  name: string;
  out: string;
  moduleVersion?: string;
  lock?: string;
  update?: boolean;
  check?: boolean;
  json?: boolean;
}

export function register(hcl: Command): void {
  hcl
    .command("bind")
    .description("generate a typed class for an HCL module")
    .usage("<source> --name <class> --out <file> [options]")
    .argument("<source>", "a folder, a git URL or a registry address, as Terraform spells them")
    .requiredOption("--name <class>", "the name of the class")
    .requiredOption("--out <file>", "the TypeScript file to write")
    .option("--module-version <constraint>", 'for a registry module, such as "~> 5.1"')
    .option("--lock <file>", "the lock file (default: mirrorform.lock.json)")
    .option("--update", "pin a remote source afresh, and show what changed in its interface")
    .option("--check", "write nothing, and exit 1 unless the file and its pin are current")
    .addOption(jsonOption())
    .action(async (source: string, flags: Flags) => {
      const { bindModule } = await import("../../operations/hcl-bind");
      const { name: className, out, moduleVersion: version, lock: lockFile, update, check } = flags;
      const result = await bindModule({ source, className, out, version, lockFile, update, check });
      if (result.status === "stale") process.exitCode = 1;
      printResult(flags, result, describe(result));
    });
}

function describe({ status, out, source, version, changes }: BindResult): string {
  const from = version ? `${source} ${version}` : source;
  const headline = {
    written: `Wrote ${out} from ${from}`,
    current: `${out} is current with ${from}`,
    stale: `${out} is not current with ${from}. Run again without --check.`,
  }[status];
  if (changes.length === 0) return headline;
  const lines = changes.map(({ breaking, message }) => `  ${breaking ? "!" : "+"} ${message}`);
  return [headline, "Changes to the module's interface:", ...lines].join("\n");
}

// `npm run lint`: runs every check, and reports all that fail.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import colors from "picocolors";
import { cachePath } from "../src/support/cache";
import { UserError } from "../src/support/errors";
import { packagePath } from "../src/support/package";
import { reportErrors } from "../src/support/report";
import { findProgram } from "../src/support/programs";
import { ensureTools } from "../src/sandbox/toolchain/tools";

type Check = readonly [name: string, program: string, ...args: string[]];

/** The project's own files that match, committed or not. */
function files(...patterns: string[]): string[] {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...patterns];
  return execFileSync("git", [...args, ":(exclude)__tests__/fixtures"], { encoding: "utf8" })
    .split("\0")
    .filter((file) => existsSync(file));
}

function checks(emulatorPython: string): Check[] {
  const python = files("*.py");
  const modules = new Set(files("modules/*.tf").map((file) => dirname(file)));
  const mypyOptions = ["--strict", "--python-executable", emulatorPython, "--cache-dir", cachePath("mypy")];
  return [
    ["eslint", "eslint", "--max-warnings=0", "."],
    ["prettier", "prettier", "--check", "."],
    ["tsc", "tsc"],
    ["module bindings", "tsx", "scripts/generate-bindings.ts", "--check"],
    ["API report", "tsx", "scripts/generate-api-report.ts", "--check"],
    ["dependency-cruiser", "depcruise", "main.ts", "src", "stacks", "scripts"],
    ["terraform fmt", "terraform", "fmt", "-check", "-diff", ...files("*.tf", "*.tfvars", "*.tftest.hcl")],
    ...[...modules].map((folder): Check => [
      `tflint ${folder}`,
      "tflint",
      `--chdir=${folder}`,
      `--config=${packagePath(".tflint.hcl")}`,
    ]),
    ["ruff check", "ruff", "check", "--no-cache", ...python],
    ["ruff format", "ruff", "format", "--no-cache", "--diff", ...python],
    ["mypy", "mypy", ...mypyOptions, ...python],
    ["shellcheck", "shellcheck", ...files("*.sh", ".ci/run")],
  ];
}

function passes([name, program, ...args]: Check, env: NodeJS.ProcessEnv): boolean {
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    env,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  console.log(`${status === 0 ? colors.green("ok    ") : colors.red("FAILED")} ${name}`);
  if (status !== 0) console.log(error?.message ?? stdout + stderr);
  return status === 0;
}

async function main(): Promise<void> {
  process.chdir(packagePath());
  // The emulator's Python is there for mypy, which reads moto's types from it.
  const tools = await ensureTools(["terraform", "linters", "emulator"]);
  const env = {
    ...process.env,
    ...tools,
    PATH: [packagePath("node_modules/.bin"), tools.PATH].join(delimiter),
  };
  const failed = checks(findProgram("python", tools.PATH) ?? "python").filter((check) => !passes(check, env));
  if (failed.length > 0)
    throw new UserError({ message: `Failed: ${failed.map(([name]) => name).join(", ")}.` });
}

reportErrors(main);

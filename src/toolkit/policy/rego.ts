import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../support/errors";
import type { Finding } from "../plan/model";
import type { PolicyFile } from "../../mirror/site/policy";
import { findProgram } from "../../support/programs";
import { isText } from "../plan/values";

interface Message {
  readonly msg: string;
  readonly metadata?: Record<string, unknown>;
}

interface Result {
  readonly namespace: string;
  readonly failures?: readonly Message[];
  readonly warnings?: readonly Message[];
}

/** Each package is a rule, `rego.<package>`. */
export function regoRules({ path, at }: PolicyFile): string[] {
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  const names = (isFolder ? readdirSync(path, { recursive: true, encoding: "utf8" }) : [])
    .filter((file) => file.endsWith(".rego"))
    .map(
      (file) => `rego.${/^\s*package\s+([\w.]+)/m.exec(readFileSync(join(path, file), "utf8"))?.[1] ?? ""}`,
    );
  if (names.length > 0) return [...new Set(names)];
  throw new UserError({
    message: "rego: This is not a folder of .rego files.",
    fix: "Give its path from the site file.",
    at,
  });
}

export async function runRego({ path, at }: PolicyFile, input: object): Promise<Finding[]> {
  const program = findProgram("conftest");
  if (!program)
    throw new UserError({
      message: "Rego needs conftest, which is not on PATH.",
      fix: "Install Conftest.",
      at,
    });

  const args = [
    "test",
    "--all-namespaces",
    "--no-fail",
    "--no-color",
    "--parser=json",
    "--output=json",
    "--policy=.",
    "-",
  ];
  const output = await new Promise<string>((resolve, reject) => {
    const child = execFile(program, args, { cwd: path, maxBuffer: 2 ** 28 }, (error, stdout, stderr) => {
      if (error) reject(new UserError({ message: `Conftest failed: ${stderr.trim() || error.message}`, at }));
      else resolve(stdout);
    });
    // Conftest stops reading when a policy doesn't compile, and says so itself.
    child.stdin?.on("error", () => undefined).end(JSON.stringify(input));
  });

  return (JSON.parse(output) as Result[]).flatMap(({ namespace, failures = [], warnings = [] }) => {
    const finding = (
      level: Finding["level"],
      { msg, metadata: { stack, address, fix } = {} }: Message,
    ): Finding => ({
      rule: `rego.${namespace}`,
      level,
      stack: isText(stack) ? stack : "",
      address: isText(address) ? address : "",
      message: msg,
      ...(isText(fix) && { fix }),
    });
    return [
      ...failures.map((each) => finding("error", each)),
      ...warnings.map((each) => finding("warning", each)),
    ];
  });
}

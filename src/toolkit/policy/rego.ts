import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../support/errors";
import { findProgram } from "../../support/programs";
import { withScratch } from "../../support/scratch";
import type { Finding } from "../plan/model";
import { isText } from "../plan/values";
import type { PolicyFile } from "./model";

const FLAGS = ["--all-namespaces", "--no-fail", "--no-color", "--parser=json", "--output=json", "--policy=."];

interface Message {
  readonly msg: string;
  readonly metadata?: Record<string, unknown>;
}

interface Result {
  readonly namespace: string;
  readonly failures?: readonly Message[];
  readonly warnings?: readonly Message[];
}

/** Returns the names of the rules in a folder of Rego: `rego.<package>` for each package. */
export function regoRules({ path, at }: PolicyFile): string[] {
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  const names = (isFolder ? readdirSync(path, { recursive: true, encoding: "utf8" }) : [])
    .filter((file) => file.endsWith(".rego"))
    .map(
      (file) => `rego.${/^\s*package\s+([\w.]+)/m.exec(readFileSync(join(path, file), "utf8"))?.[1] ?? ""}`,
    );
  if (names.length > 0) return [...new Set(names)];
  throw new UserError("invalid-file", {
    message: "rego: This is not a folder of .rego files.",
    fix: "Give its path from the file that names it.",
    at,
  });
}

export async function runRego({ path, at }: PolicyFile, input: object): Promise<Finding[]> {
  const program = findProgram("conftest");
  if (!program)
    throw new UserError("missing-program", {
      message: "Rego needs conftest, which is not on PATH.",
      fix: "Install Conftest.",
      at,
    });

  const { default: execa } = await import("execa");
  const run = await withScratch(async (scratch) => {
    // Not on standard input: Conftest stops reading when a policy doesn't compile, and the broken pipe would hide why.
    const file = join(scratch, "input.json");
    writeFileSync(file, JSON.stringify(input));
    return execa(program, ["test", ...FLAGS, file], {
      cwd: path,
      maxBuffer: 2 ** 28,
      reject: false,
      cleanup: false,
    });
  });
  if (run instanceof Error)
    throw new UserError("program-failed", {
      message: `Conftest failed: ${run.stderr.trim() || "it gave no reason."}`,
      at,
    });

  return (JSON.parse(run.stdout) as Result[]).flatMap(({ namespace, failures = [], warnings = [] }) => {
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

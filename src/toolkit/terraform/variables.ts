import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../support/errors";
import { hints } from "../../support/hints";
import { withScratch } from "../../support/scratch";
import { suggest } from "../../support/suggest";

export interface VariableOptions {
  /** Terraform variables by name, as `--var` gives them. They win over every file. */
  readonly variables?: Readonly<Record<string, string>>;
  /** Variable files, as `--var-file` gives them. A later one wins over an earlier one, and over the project's own. */
  readonly varFiles?: readonly string[];
}

/** The values of Terraform variables for one run. They may be secret. */
export interface Variables {
  /** Each wins over those before it. They are read once, so that every stack and a saved plan see the same. */
  readonly files: readonly { readonly path: string; readonly base64: string }[];
  readonly values: Readonly<Record<string, string>>;
}

export const NO_VARIABLES: Variables = { files: [], values: {} };

/** Returns the variable files of the project in `folder`, then those of the options. */
export function readVariables(folder: string | undefined, options: VariableOptions): Variables {
  const { variables = {}, varFiles = [] } = options;
  const stray = varFiles.find((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory() !== false);
  if (stray !== undefined)
    throw new UserError("invalid-file", {
      at: { file: stray },
      message: "There is no such file.",
      fix: `Check ${hints().option("varFiles")}.`,
    });
  const paths = [...(folder === undefined ? [] : automaticFiles(folder)), ...varFiles];
  return { files: paths.map((path) => ({ path, base64: readFileSync(path, "base64") })), values: variables };
}

/** Returns the variable files that cdktf loads by itself, in its order: from z to a, unlike Terraform's. */
function automaticFiles(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => !name.startsWith("."));
  const automatic = [".auto.tfvars", ".auto.tfvars.json"].flatMap((ending) =>
    names
      .filter((name) => name.endsWith(ending))
      .sort()
      .reverse(),
  );
  return ["terraform.tfvars", "terraform.tfvars.json", ...automatic]
    .map((name) => join(folder, name))
    .filter((path) => existsSync(path));
}

/** Throws if a value is given for a variable that no stack has. A file may hold such values, as under Terraform. */
export function refuseUndeclared({ values }: Variables, declared: readonly string[]): void {
  const stray = Object.keys(values).find((name) => !declared.includes(name));
  if (stray === undefined) return;
  throw new UserError("invalid-variable", {
    message: `No stack declares the variable ${JSON.stringify(stray)}.`,
    fix:
      declared.length > 0
        ? suggest(stray, [...new Set(declared)])
        : `Leave out ${hints().option("variables")}.`,
  });
}

/** Returns the variables for a stack that declares these names. Terraform refuses a `-var` for any other. */
export function variablesFor(declared: readonly string[], { files, values }: Variables): Variables {
  return {
    files,
    values: Object.fromEntries(Object.entries(values).filter(([name]) => declared.includes(name))),
  };
}

/** Runs `work` with the flags that hand the variables to Terraform. `originalOf` gives the file behind a flag's copy. */
export function withVariableFlags<T>(
  { files, values }: Variables,
  work: (flags: readonly string[], originalOf: (copy: string) => string | undefined) => Promise<T>,
): Promise<T> {
  return withScratch((scratch) => {
    const originals = new Map<string, string>();
    for (const [index, { path, base64 }] of files.entries()) {
      // Terraform tells the syntax from the name.
      const copy = join(scratch, `${index}.tfvars${path.endsWith(".json") ? ".json" : ""}`);
      writeFileSync(copy, base64, "base64");
      originals.set(copy, path);
    }
    const flags = [
      ...[...originals.keys()].map((copy) => `-var-file=${copy}`),
      ...Object.entries(values).map(([name, value]) => `-var=${name}=${value}`),
    ];
    return work(flags, (copy) => originals.get(copy));
  });
}

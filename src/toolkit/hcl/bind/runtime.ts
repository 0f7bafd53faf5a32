// The code that bindings run is in templates/binding. A user's binding carries the parts that it needs, since it may
// import nothing of mirrorform; our own import theirs from one file.
import { readFileSync } from "node:fs";
import { packagePath } from "../../../support/package";

export type RuntimePart = "inputs" | "choices" | "outputs" | "secrets" | "copy";

/** The types that a binding declares, by what follows the name of its class. */
export const RUNTIME_TYPES = ["Collection", "Config", "Object", "OneOf", "Output", "Shape", "Value"];
/** The names that the runtime uses, which a class would hide. */
export const RUNTIME_GLOBALS = [
  "Array",
  "Attributes",
  "Construct",
  "Each",
  "Error",
  "JSON",
  "NonNullable",
  "Object",
  "WeakMap",
];

const IMPORT = /^import .*$/gm;

/** Returns the imports and the code of these parts. */
export function readRuntime(parts: readonly RuntimePart[]): { imports: string[]; code: string } {
  const texts = parts.map((part) => readFileSync(packagePath("templates", "binding", `${part}.ts`), "utf8"));
  return {
    imports: texts.flatMap((text) => text.match(IMPORT) ?? []),
    code: texts.map((text) => text.replace(IMPORT, "").trim()).join("\n\n"),
  };
}

/**
 * Returns the runtime's code as one binding carries it. It exports only the types that callers see, which start with
 * the class's name, so that several bindings can be re-exported side by side.
 */
export function ownedBy(className: string, code: string): string {
  return code.replace(/^export (?=function|interface)/gm, "").replace(/\bBinding(?=[A-Z])/g, className);
}

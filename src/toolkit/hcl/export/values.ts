import { appsAround, hasApp } from "../../app-folders";
import { JsonNode } from "../../../support/json";
import { readVariables, type VariableOptions, type Variables } from "../../terraform/variables";
import { blocksOf } from "../json-blocks";
import { physical } from "../paths";
import { printHcl, type Value } from "../print";
import { parseVariableFile } from "../variable-file";
import { type Configuration, toJson } from "./convert";

/** A value that the project gives to one of a stack's variables. */
export interface Assignment {
  readonly name: string;
  /** `name = value`, as a variable file spells it. */
  readonly text: string;
  readonly sensitive: boolean;
}

/** The variables that cdktf would deploy a stack's folder with: those of the project around it, or of this one. */
export function variablesAround(stackFolder: string, options: VariableOptions): Variables {
  return readVariables([...appsAround(physical(stackFolder)), "."].find(hasApp), options);
}

export function declarationsIn(root: JsonNode): Map<string, JsonNode> {
  return new Map(blocksOf(root, "variable", 1).map(({ labels: [name = ""], body }) => [name, body]));
}

/** The last value that `variables` give to each variable of the stack. */
export function assignmentsFor(root: JsonNode, { files, values }: Variables): Assignment[] {
  const declared = declarationsIn(root);
  if (declared.size === 0) return [];
  const texts = new Map<string, string>();
  for (const file of files) {
    for (const [name, value] of parseVariableFile(file)) {
      if (!declared.has(name)) continue;
      const isJson = value instanceof JsonNode;
      texts.set(
        name,
        isJson ? print(name, { kind: "literal", json: toJson(value) }) : `${name} = ${value.text}\n`,
      );
    }
  }
  for (const [name, value] of Object.entries(values)) {
    // Terraform takes a `-var` as text, unless the variable's type is more than that.
    const isText = /^(string|number|bool)$/.test(declared.get(name)?.get("type")?.string ?? "string");
    texts.set(name, isText ? print(name, { kind: "literal", json: value }) : `${name} = ${value}\n`);
  }
  return [...declared].flatMap(([name, body]) => {
    const text = texts.get(name);
    return text === undefined ? [] : { name, text, sensitive: body.get("sensitive")?.raw === "true" };
  });
}

export const variableFile = (assignments: readonly Assignment[]): string =>
  assignments.map(({ text }) => text).join("\n");

/** Removes the defaults of these variables, so that Terraform asks for a value instead of taking another. */
export function requireValues({ blocks }: Configuration, names: readonly string[]): void {
  for (const { block } of blocks)
    if (block.type === "variable" && names.includes(block.labels[0] ?? ""))
      block.body = block.body.filter((item) => item.kind !== "attribute" || item.name !== "default");
}

function print(name: string, value: Value): string {
  return printHcl([{ kind: "attribute", name, value, path: `variable.${name}` }]);
}

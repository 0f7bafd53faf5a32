// What one stack read from another's state, a part gets as a variable.
import { UserError } from "../../../support/errors";
import { addressOf } from "../export/addresses";
import { attributeOf } from "../export/items";
import { rewriteValue } from "../export/rewrite";
import type { Block, Json } from "../print";
import { readValue } from "../print/read-value";
import { inline } from "../print/write-inline";
import { parseBare } from "../syntax/parse";
import type { Rewriter } from "../syntax/rewrite";
import { type Expression, keyOf } from "../syntax/tree";
import { bare, block, literal, mentionedBy, nameOf, textArgument, without } from "./blocks";
import type { Part } from "./part";

const REMOTE_STATE = "terraform_remote_state";

export const snakeCase = (name: string): string =>
  name
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, "$1_$2")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "_")
    .replace(/^_|_$/g, "")
    .replace(/^(?=\p{N}|$)/u, "_");

/** Replaces a part's reads of remote state. One of a stack outside the module becomes an input of the module. */
export function wire(part: Part, parts: readonly Part[]): void {
  const sources = part.blocks("data").filter(({ labels: [type] }) => type === REMOTE_STATE);
  for (const source of sources) {
    if (attributeOf(source, "count") ?? attributeOf(source, "for_each"))
      throw new UserError(
        "unsupported",
        part.problemWith(
          source,
          "A module can't tell which states this reads.",
          "Write one data source for each.",
        ),
      );
    const producer = parts.find(({ stack }) => stack.name === part.reads.get(nameOf(source)));
    const change = readsOf(source, inputsFrom(part, source, producer));
    part.remove([source]);
    for (const [attribute] of part.expressions()) attribute.value = rewriteValue(attribute.value, change);
    for (const holder of part.blocks()) forgetDependency(holder, addressOf(source));
    const stuck = part.blocks().find((holder) => mentionedBy(holder).includes(addressOf(source)));
    if (stuck)
      throw new UserError(
        "unsupported",
        part.problemWith(
          stuck,
          `A module has no ${addressOf(source)} to give it.`,
          "Use only that state's outputs, and only in a resource's arguments.",
        ),
      );
  }
}

/** Returns what gives the expression for one output of a state, or for all of them. */
function inputsFrom(part: Part, source: Block, producer: Part | undefined): (output?: string) => string {
  const known = new Map<string | undefined, string>();
  const state = producer?.stack.part ?? nameOf(source);
  const given = attributeOf(source, "defaults")?.value;
  const defaults = given && inline(readValue(given));

  const declare = (output: string | undefined): string => {
    const declared = producer?.blocks("output").find((each) => nameOf(each) === output);
    const isMissing = producer && output !== undefined && !declared;
    if (isMissing && defaults) return `(${defaults})[${JSON.stringify(output)}]`;
    // Outside its own `try`, this fails as it did before.
    if (isMissing) return `${inputsFrom(part, source, producer)()}[${JSON.stringify(output)}]`;
    // cdktf marks each of its own as sensitive. A state forgets that, and a module wouldn't.
    if (declared && producer?.plumbing.has(nameOf(declared))) {
      declared.body = without(declared, "sensitive").body;
      producer.internal.add(nameOf(declared));
    }

    const what = output === undefined ? "The outputs" : `The output ${output}`;
    const description = (declared && textArgument(declared, "description")) ?? `${what} of ${state}.`;
    const wanted = snakeCase(`${state}_${output?.replace(/^cross-stack-output-/, "") ?? "outputs"}`);
    const name = part.declare(
      block("variable", [wanted], { description: literal(description), type: bare("any") }),
    );
    if (producer) part.wired.set(name, ["module", producer.stack.part, output ?? []].flat().join("."));
    return output === undefined && defaults ? `merge(${defaults}, var.${name})` : `var.${name}`;
  };
  return (output) => {
    const found = known.get(output) ?? declare(output);
    known.set(output, found);
    return found;
  };
}

function readsOf(source: Block, inputFor: (output?: string) => string): Rewriter {
  const path = [REMOTE_STATE, nameOf(source), "outputs"];
  return (node, bound): Expression => {
    if (
      node.kind !== "traversal" ||
      node.source.kind !== "name" ||
      node.source.text !== "data" ||
      bound.includes("data")
    )
      return node;
    const keys = node.steps.map(keyOf);
    if (path.some((key, index) => keys[index] !== key)) return node;
    const output = keys[path.length];
    const steps = node.steps.slice(path.length + (output === undefined ? 0 : 1));
    const input = parseBare(inputFor(output));
    if (input.kind === "traversal") return { ...input, steps: [...input.steps, ...steps] };
    return steps.length > 0 ? { kind: "traversal", source: input, steps } : input;
  };
}

function forgetDependency(holder: Block, address: string): void {
  const attribute = attributeOf(holder, "depends_on");
  if (!attribute || !Array.isArray(attribute.value.json)) return;
  const kept = attribute.value.json.filter((each: Json) => each !== address && each !== `\${${address}}`);
  if (kept.length > 0) attribute.value = bare(kept);
  else holder.body = without(holder, "depends_on").body;
}

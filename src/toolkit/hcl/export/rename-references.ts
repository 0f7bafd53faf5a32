import type { Attribute, Block, Item } from "../print";
import type { Rewriter } from "../syntax/rewrite";
import { keyOf, type Traversal } from "../syntax/tree";
import { addressOf, headOf, nameOf } from "./addresses";
import { rewriteValue } from "./rewrite";

/** New addresses by old ones. An output that a stack reads from another is `data.TYPE.NAME.outputs.OUTPUT`. */
export type Names = ReadonlyMap<string, string>;

/** Bare arguments that look like references, and name attributes or providers. */
const NO_ADDRESSES = ["ignore_changes", "provider", "providers"];

function renaming(names: Names): Rewriter {
  return (node, bound) => {
    if (node.kind !== "traversal" || node.source.kind !== "name" || bound.includes(node.source.text))
      return node;
    // `resource.TYPE.NAME` is a long way to write `TYPE.NAME`.
    const skipped = node.source.text === "resource" ? 1 : 0;
    const path = [node.source.text, ...node.steps.map((step) => keyOf(step) ?? "*")].slice(skipped);
    const length = headOf(path.join(".")).split(".").length;
    const steps: Traversal["steps"] = [...node.steps];
    for (const count of [length, length + 2].filter((each) => each <= path.length)) {
      const to = names.get(path.slice(0, count).join("."));
      if (to) steps[skipped + count - 2] = `.${nameOf(to)}`;
    }
    return steps.every((step, index) => step === node.steps[index]) ? node : { ...node, steps };
  };
}

/** Returns a top-level block under its new name, with the new names of all that it refers to. */
export function withNames(block: Block, names: Names): Block {
  // The stack's own moves end at the old name, from where the rename's go on.
  if (block.type === "moved") return block;
  const change = renaming(names);
  const argument = (item: Attribute): Attribute =>
    item.value.kind === "bare" && NO_ADDRESSES.includes(item.name)
      ? item
      : { ...item, value: rewriteValue(item.value, change) };
  const within = (items: readonly Item[]): Item[] =>
    items.map((item) => {
      if (item.kind === "block") return { ...item, body: within(item.body) };
      return item.kind === "attribute" ? argument(item) : item;
    });

  const body = within(block.body).map((item) => {
    if (block.type !== "locals" || item.kind !== "attribute") return item;
    const to = names.get(`local.${item.name}`);
    return to ? { ...item, name: nameOf(to) } : item;
  });
  const to = names.get(addressOf(block));
  return { ...block, labels: to ? [...block.labels.slice(0, -1), nameOf(to)] : block.labels, body };
}

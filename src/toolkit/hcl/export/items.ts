import type { Attribute, Block, Item } from "../print";

export function attributeOf(block: Block, name: string): Attribute | undefined {
  return block.body.find((item): item is Attribute => item.kind === "attribute" && item.name === name);
}

export function nestedBlocks({ body }: Block): Block[] {
  return body.filter((item) => item.kind === "block");
}

/** Joins the paragraphs that aren't empty with blank lines. */
export function paragraphs(parts: readonly (readonly Item[])[]): Item[] {
  return parts
    .filter((part) => part.length > 0)
    .flatMap((part, index): readonly Item[] => (index === 0 ? part : [{ kind: "blank" }, ...part]));
}

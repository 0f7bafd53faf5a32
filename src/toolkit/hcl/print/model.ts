/** A number kept as its source text, since Terraform's numbers are more precise than JavaScript's. */
export class RawNumber {
  constructor(readonly text: string) {}
}

export type Json = null | boolean | number | RawNumber | string | Json[] | { [key: string]: Json };

export type Value =
  /** JSON as Terraform evaluates it: strings and object keys are templates. */
  | { kind: "expression"; json: Json }
  /** JSON that Terraform takes as it is: `${` is text. */
  | { kind: "literal"; json: Json }
  /** JSON whose strings and keys hold native syntax: keywords, addresses, type constraints. */
  | { kind: "bare"; json: Json };

export interface Attribute {
  kind: "attribute";
  name: string;
  value: Value;
  path: string;
}

export interface Block {
  kind: "block";
  type: string;
  labels: string[];
  body: Item[];
}

export type Item = Attribute | Block | { kind: "blank" } | { kind: "comment"; text: string };

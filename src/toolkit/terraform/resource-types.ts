import type { BlockSchema, ProviderSchema, SchemaType } from "./outline";

/** The types of what a resource holds, in HCL's spelling, by attribute or nested block. */
export type AttributeTypes = Readonly<Record<string, string>>;

// The rules of a WAF nest to megabytes, which no binding should spell out.
const MAX_LENGTH = 10_000;

/** Returns the types of a resource such as `aws_vpc`, or of a data source such as `data.aws_vpc`. */
export function attributeTypes(schema: ProviderSchema, type: string): AttributeTypes | undefined {
  const name = type.replace(/^data\./, "");
  const block = (name === type ? schema.resource_schemas : schema.data_source_schemas)?.[name]?.block;
  return block && Object.fromEntries(membersOf(block));
}

function membersOf({ attributes = {}, block_types = {} }: BlockSchema): [string, string][] {
  const members = [
    ...Object.entries(attributes).map(([name, { type, nested_type: inner }]): [string, string] => [
      name,
      inner ? nested(inner.nesting_mode, inner) : spell(type),
    ]),
    ...Object.entries(block_types).map(([name, { nesting_mode, block }]): [string, string] => [
      name,
      nested(nesting_mode, block),
    ]),
  ];
  return members.map(([name, type]) => [name, type.length > MAX_LENGTH ? "any" : type]);
}

/** A block of which there is at most one is still a list or a set, unless its mode is `single` or `group`. */
function nested(mode: string, block: BlockSchema): string {
  const one = object(membersOf(block));
  return ["list", "set", "map"].includes(mode) ? `${mode}(${one})` : one;
}

function spell(type: SchemaType = "dynamic"): string {
  if (typeof type === "string") return ["string", "number", "bool"].includes(type) ? type : "any";
  const [kind, inner] = type;
  if (kind === "tuple") return `tuple([${(inner as SchemaType[]).map(spell).join(", ")}])`;
  if (kind !== "object") return `${kind}(${spell(inner as SchemaType)})`;
  return object(Object.entries(inner as Record<string, SchemaType>).map(([name, of]) => [name, spell(of)]));
}

function object(members: readonly [string, string][]): string {
  // HCL's types have no way to write other names.
  if (members.some(([name]) => name === "for" || !/^[a-z_][\w-]*$/i.test(name))) return "any";
  const sorted = members.toSorted(([a], [b]) => (a < b ? -1 : 1));
  return `object({ ${sorted.map(([name, type]) => `${name} = ${type}`).join(", ")} })`;
}

/** What tells blocks from attributes in a provider's schema, and nothing more. */
export interface Outline {
  readonly attributes: readonly string[];
  readonly blocks?: Readonly<Record<string, Outline>>;
  /** The attributes that are lists of objects, and that Terraform also accepts as repeated blocks. */
  readonly blockLike?: Readonly<Record<string, Outline>>;
  /** Whether the block takes a label, which is its key in a map. */
  readonly labelled?: true;
}

export type TypedBlock = "resource" | "data" | "ephemeral" | "action";

export type ProviderOutline = Readonly<Record<TypedBlock, Readonly<Record<string, Outline>>>> & {
  readonly provider: Outline;
};

export type SchemaType = string | readonly [kind: string, inner: unknown];

interface AttributeSchema {
  readonly type?: SchemaType;
  readonly nested_type?: BlockSchema & { readonly nesting_mode: string };
}

export interface BlockSchema {
  readonly attributes?: Record<string, AttributeSchema>;
  readonly block_types?: Record<string, { readonly nesting_mode: string; readonly block: BlockSchema }>;
}

type Schemas = Record<string, { readonly block?: BlockSchema }>;

/** One provider in the output of `terraform providers schema -json`. */
export interface ProviderSchema {
  readonly provider?: Schemas[string];
  readonly resource_schemas?: Schemas;
  readonly data_source_schemas?: Schemas;
  readonly ephemeral_resource_schemas?: Schemas;
  readonly action_schemas?: Schemas;
}

/** The provider that is built into Terraform, and so has no version to cache it by. */
export const BUILT_IN: ProviderOutline = {
  provider: { attributes: [] },
  resource: { terraform_data: { attributes: ["input", "triggers_replace"] } },
  data: { terraform_remote_state: { attributes: ["backend", "config", "defaults", "workspace"] } },
  ephemeral: {},
  action: {},
};

const kindOf = (type: SchemaType): string => (typeof type === "string" ? type : type[0]);

function elementOf(type: SchemaType): SchemaType | undefined {
  return ["list", "set", "map"].includes(kindOf(type)) ? (type[1] as SchemaType) : undefined;
}

/** Whether the old plugin SDK could have declared this type. An attribute with a `nested_type` has none. */
function isLegacyType(type: SchemaType | undefined): boolean {
  if (type === undefined || ["object", "tuple"].includes(kindOf(type))) return false;
  const element = elementOf(type);
  if (element === undefined) return true;
  if (kindOf(type) === "map" && kindOf(element) === "object") return false;
  const inner = elementOf(element);
  return inner === undefined || (typeof inner === "string" && inner !== "dynamic");
}

/** Terraform takes blocks in place of attributes only where the whole schema could be the old SDK's. */
function isLegacy({ attributes = {}, block_types = {} }: BlockSchema): boolean {
  return (
    Object.values(attributes).every(({ type }) => isLegacyType(type)) &&
    Object.values(block_types).every(({ block }) => isLegacy(block))
  );
}

function elementAsBlock(type: SchemaType | undefined): BlockSchema | undefined {
  const element = type && elementOf(type);
  if (!element || kindOf(element) !== "object") return undefined;
  // Blocks can't make a list whose elements differ in type.
  if (JSON.stringify(element).includes('"dynamic"')) return undefined;
  const fields = Object.entries(element[1] as Record<string, SchemaType>);
  return { attributes: Object.fromEntries(fields.map(([name, field]) => [name, { type: field }])) };
}

function outlineBlock(schema: BlockSchema = {}, legacy = isLegacy(schema)): Outline {
  const attributes = Object.entries(schema.attributes ?? {});
  const blocks = Object.entries(schema.block_types ?? {}).map(
    ([name, { block, nesting_mode }]): [string, Outline] => [
      name,
      { ...outlineBlock(block, legacy), ...(nesting_mode === "map" && { labelled: true }) },
    ],
  );
  const blockLike = attributes.flatMap(([name, { type }]): [string, Outline][] => {
    const element = legacy && elementAsBlock(type);
    return element ? [[name, outlineBlock(element)]] : [];
  });
  return {
    attributes: attributes.map(([name]) => name),
    ...(blocks.length > 0 && { blocks: Object.fromEntries(blocks) }),
    ...(blockLike.length > 0 && { blockLike: Object.fromEntries(blockLike) }),
  };
}

export function outlineProvider(schema: ProviderSchema): ProviderOutline {
  const each = (schemas: Schemas = {}): Record<string, Outline> =>
    Object.fromEntries(Object.entries(schemas).map(([type, { block }]) => [type, outlineBlock(block)]));
  return {
    provider: outlineBlock(schema.provider?.block),
    resource: each(schema.resource_schemas),
    data: each(schema.data_source_schemas),
    ephemeral: each(schema.ephemeral_resource_schemas),
    action: each(schema.action_schemas),
  };
}

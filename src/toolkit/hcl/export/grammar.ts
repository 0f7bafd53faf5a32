import { basename } from "node:path";
import type { Outline, TypedBlock } from "../../terraform/outline";
import { terraformProgram } from "../../terraform/run";
import type { JsonBlock } from "../json-blocks";
import type { Value } from "../print";

/** How Terraform reads an argument in JSON. A requirement is literal, but for its aliases. */
export type ArgumentKind = Value["kind"] | "requirement";
type Arguments = Readonly<Record<string, ArgumentKind>>;

/** What a block may hold. Arguments and blocks are written in the order in which they are listed. */
export interface Shape {
  /** Meta-arguments: they come first, in a paragraph of their own. */
  readonly meta?: Arguments;
  readonly arguments?: Arguments;
  readonly blocks?: Readonly<Record<string, BlockType>>;
  /** The provider's part of the body. */
  readonly outline?: Outline;
  /** How any other argument is read, where any name is allowed. */
  readonly rest?: ArgumentKind;
}

export interface BlockType {
  readonly labels: number;
  readonly shape: (block: JsonBlock) => Shape;
}

export interface Schemas {
  outline(kind: TypedBlock | "provider", block: JsonBlock): Outline;
}

const block = (shape: Shape, labels = 0): BlockType => ({ labels, shape: () => shape });

const REPETITION: Arguments = { count: "expression", for_each: "expression" };
const RESOURCE_META: Arguments = { ...REPETITION, provider: "bare", depends_on: "bare" };

const condition = block({ arguments: { condition: "expression", error_message: "expression" } });
const anyArguments = block({ rest: "expression" });
const connection = block({ arguments: { type: "expression", host: "expression" }, rest: "expression" });
const provisioner = block(
  { meta: { when: "bare", on_failure: "bare" }, rest: "expression", blocks: { _: anyArguments, connection } },
  1,
);

const lifecycle = block({
  arguments: {
    enabled: "expression",
    create_before_destroy: "literal",
    prevent_destroy: "expression",
    destroy: "literal",
    ignore_changes: "bare",
    replace_triggered_by: "bare",
  },
  blocks: {
    precondition: condition,
    postcondition: condition,
    action_trigger: block({ arguments: { events: "bare", condition: "expression", actions: "bare" } }),
  },
});

/** Backends publish no schema. These are all the blocks that any has; S3's `assume_role` is an attribute. */
const BACKEND_BLOCKS = new Map([
  ["remote", "workspaces"],
  ["kubernetes", "exec"],
  ["oss", "assume_role"],
  ["cos", "assume_role"],
]);

function backend(nested: string | undefined): Shape {
  // OpenTofu evaluates variables in a backend; Terraform takes the text as it is.
  const rest = basename(terraformProgram()).includes("tofu") ? "expression" : "literal";
  return { rest, blocks: nested ? { [nested]: block({ rest }) } : {} };
}

const settings = block({
  arguments: { required_version: "literal", experiments: "bare", language: "bare" },
  blocks: {
    required_providers: block({ rest: "requirement" }),
    backend: { labels: 1, shape: ({ labels: [type = ""] }) => backend(BACKEND_BLOCKS.get(type)) },
    cloud: { labels: 0, shape: () => backend("workspaces") },
    provider_meta: block({ rest: "literal" }, 1),
  },
});

const variable: Shape = {
  arguments: {
    description: "literal",
    type: "bare",
    default: "literal",
    sensitive: "literal",
    nullable: "literal",
    ephemeral: "literal",
    const: "literal",
    deprecated: "literal",
  },
  blocks: { validation: condition },
};

const output: Shape = {
  arguments: {
    description: "literal",
    type: "bare",
    value: "expression",
    sensitive: "literal",
    ephemeral: "literal",
    deprecated: "literal",
    depends_on: "bare",
  },
  blocks: { precondition: condition },
};

const moduleCall: Shape = {
  meta: { source: "expression", version: "expression", ...REPETITION, providers: "bare", depends_on: "bare" },
  rest: "expression",
  blocks: { _: anyArguments, lifecycle },
};

/** The blocks of a configuration file. `_` is Terraform's escape for arguments named like meta-arguments. */
export function fileShape(schemas: Schemas): Shape {
  const provided = (kind: TypedBlock | "provider", meta: Arguments, blocks?: Shape["blocks"]): BlockType => ({
    labels: kind === "provider" ? 1 : 2,
    shape: (found): Shape => {
      const outline = schemas.outline(kind, found);
      return { meta, outline, blocks: { _: block({ outline }), ...blocks } };
    },
  });
  const data = provided("data", RESOURCE_META, { lifecycle });
  return {
    blocks: {
      terraform: settings,
      provider: provided("provider", { alias: "literal", version: "literal", for_each: "expression" }),
      variable: block(variable, 1),
      locals: anyArguments,
      data,
      ephemeral: provided("ephemeral", RESOURCE_META, { lifecycle }),
      resource: provided("resource", RESOURCE_META, { connection, provisioner, lifecycle }),
      action: {
        labels: 2,
        shape: (found) => ({
          meta: { ...REPETITION, provider: "bare" },
          blocks: { config: block({ outline: schemas.outline("action", found) }) },
        }),
      },
      module: block(moduleCall, 1),
      output: block(output, 1),
      moved: block({ arguments: { from: "bare", to: "bare" } }),
      import: block({
        meta: { for_each: "expression", provider: "bare" },
        arguments: { to: "bare", id: "expression", identity: "expression" },
      }),
      removed: block({ arguments: { from: "bare" }, blocks: { connection, provisioner, lifecycle } }),
      check: block({ blocks: { data, assert: condition } }, 1),
    },
  };
}

export function providerBlock(outline: Outline): BlockType {
  return block({ outline }, outline.labelled ? 1 : 0);
}

export function dynamicShape(content: Outline): Shape {
  return {
    arguments: { for_each: "expression", iterator: "bare", labels: "expression" },
    blocks: { content: block({ outline: content }) },
  };
}

/** Returns a record's own entry, since a name from the input may be `constructor`. */
export function own<T>(record: Readonly<Record<string, T>> | undefined, name: string): T | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

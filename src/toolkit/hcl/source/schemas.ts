// A binding's output types depend on the module and on the lock file alone. A provider is asked only for what
// the lock file lacks, and its answer is pinned there, as is the lack of one.
import { UserError } from "../../../support/errors";
import { attributeTypes } from "../../terraform/resource-types";
import { canonical } from "../../terraform/schema";
import { type HclType, type ModuleInterface, readModule, readRequirements } from "../module";
import type { InterfaceChange } from "./changes";
import { allows, loadSchema, type SchemaRequest } from "./provider-version";
import { readAttributeTypes, type SchemaPin, type SchemaPins } from "./schema-pins";

/** What a binding has from one provider. */
export interface SchemaUse {
  readonly provider: string;
  /** Missing when no schema was at hand. */
  readonly version?: string;
  /** The resource types that outputs read, and whose attributes are not known. */
  readonly missing: readonly string[];
  /** Why the provider could not be asked, if this run tried. */
  readonly problem?: string;
}

export interface SchemaOptions extends Pick<SchemaRequest, "out" | "signal"> {
  readonly update?: boolean;
  readonly check?: boolean;
}

export interface TypedModule {
  readonly module: ModuleInterface;
  readonly pins: SchemaPins;
  readonly schemas: readonly SchemaUse[];
  readonly changes: readonly InterfaceChange[];
}

/** Reads a module with the types of its resources. It writes only to the cache. */
export async function readTypedModule(
  folder: string,
  held: SchemaPins,
  options: SchemaOptions,
): Promise<TypedModule> {
  const needs = new Map<string, Set<string>>();
  const plain = readModule(folder, (source, type) => {
    needs.set(canonical(source), (needs.get(canonical(source)) ?? new Set<string>()).add(type));
    return undefined;
  });
  if (needs.size === 0) return { module: plain, pins: {}, schemas: [], changes: [] };

  const requirements = readRequirements(folder, plain);
  const pins: Record<string, SchemaPin> = {};
  const schemas: SchemaUse[] = [];
  for (const [provider, types] of needs) {
    const constraints = requirements.flatMap(({ name, source = name, version }) =>
      version && canonical(source) === provider ? version : [],
    );
    const request = { ...options, provider, folder, constraint: constraints.join(", ") || undefined };
    const { pin, problem } = await pinSchema(request, [...types].sort(), held[provider]);
    const missing = Object.keys(pin.types).filter((type) => !pin.types[type]);
    pins[provider] = pin;
    schemas.push({ provider, version: pin.version, missing, problem });
  }
  const module = readWith(folder, pins);
  return { module, pins, schemas, changes: changesOf(folder, module, held, pins) };
}

async function pinSchema(
  request: SchemaRequest & SchemaOptions,
  needed: readonly string[],
  earlier?: SchemaPin,
): Promise<{ pin: SchemaPin; problem?: string }> {
  const held = earlier?.version === undefined || allows(request, earlier.version) ? earlier : undefined;
  const pick = (version?: string, types: SchemaPin["types"] = {}): SchemaPin => ({
    ...(version && { version }),
    types: Object.fromEntries(
      needed.map((type) => [type, (Object.hasOwn(types, type) && types[type]) || null]),
    ),
  });
  const kept = pick(held?.version, held?.types);
  const isComplete = held && needed.every((type) => Object.hasOwn(held.types, type));
  // A check fails on an incomplete pin whatever the provider would say.
  if (!request.update && (isComplete || request.check)) return { pin: kept };
  try {
    const { version, schema } = await loadSchema(request, request.update ? undefined : held?.version);
    return {
      pin: pick(
        version,
        Object.fromEntries(needed.map((type) => [type, attributeTypes(schema, type) ?? null])),
      ),
    };
  } catch (error) {
    if (!(error instanceof UserError) || request.signal?.aborted) throw error;
    return { pin: kept, problem: error.problems[0]?.message.replace(/\s+/g, " ") };
  }
}

function readWith(folder: string, pins: SchemaPins): ModuleInterface {
  const known = new Map<string, HclType>();
  for (const [provider, { types }] of Object.entries(pins)) {
    for (const [type, attributes] of Object.entries(types))
      if (attributes) known.set(`${provider} ${type}`, readAttributeTypes(attributes));
  }
  return readModule(folder, (source, type) => known.get(`${canonical(source)} ${type}`));
}

/** Names each provider whose version moved, and the outputs that have another type for it. */
function changesOf(
  folder: string,
  module: ModuleInterface,
  held: SchemaPins,
  pins: SchemaPins,
): InterfaceChange[] {
  const moved = Object.entries(pins).flatMap(([provider, { version }]) => {
    const before = held[provider];
    if (!before || before.version === version) return [];
    return {
      breaking: false,
      message: `schema of ${provider}: ${before.version ?? "none"} -> ${version ?? "none"}`,
    };
  });
  if (moved.length === 0) return [];
  const { outputs } = readWith(folder, { ...pins, ...held });
  const retyped = module.outputs
    .filter(({ type }, index) => JSON.stringify(type) !== JSON.stringify(outputs[index]?.type))
    .map(({ name }) => ({ breaking: true, message: `retyped output ${name}` }));
  return [...retyped, ...moved];
}

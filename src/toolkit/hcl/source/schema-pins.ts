import { isObject } from "../../../support/objects";
import { LockFile } from "../../../support/sources/lock-file";
import type { AttributeTypes } from "../../terraform/resource-types";
import type { HclType } from "../module";
import { objectOf } from "../module/common";
import { readDeclaredType } from "../module/types";
import { parseBare } from "../syntax/parse";
import { keyOfBinding, VERSION_PATTERN } from "./pins";

const SECTION = "schemas";

/** All that one binding has from one provider's schema. */
export interface SchemaPin {
  /** Missing when no schema was at hand. */
  readonly version?: string;
  /** By resource type. `null` where it was not to be had. */
  readonly types: Readonly<Record<string, AttributeTypes | null>>;
}

/** By provider, such as `hashicorp/aws`. */
export type SchemaPins = Readonly<Record<string, SchemaPin>>;

/** Returns the lock file's schemas for the binding at `out`, and what replaces them. */
export function openSchemaPins(
  lockFile: string,
  out: string,
): { own: SchemaPins; save(pins: SchemaPins): void } {
  const [lock, key] = [new LockFile(lockFile), keyOfBinding(lockFile, out)];
  const entries = lock.section<SchemaPins>(SECTION, (entry) =>
    Object.keys(entry).find((provider) => !isPin(entry[provider])),
  );
  return {
    own: entries.get(key) ?? {},
    save(pins) {
      lock.set(SECTION, key, Object.keys(pins).length > 0 ? pins : undefined);
    },
  };
}

/** Returns a resource's object. Its attributes are in one order, whether they come from a provider or a lock file. */
export function readAttributeTypes(types: AttributeTypes): HclType {
  const sorted = Object.entries(types).sort(([a], [b]) => (a < b ? -1 : 1));
  return objectOf(sorted.map(([name, text]) => [name, readType(text)]));
}

function readType(text: string): HclType {
  const locate = (): { file: string } => ({ file: "schema" });
  return readDeclaredType(parseBare(text, { file: { code: "invalid-file", locate } }));
}

function isPin(pin: unknown): boolean {
  if (!isObject(pin) || !isObject(pin.types)) return false;
  const { version = "0" } = pin;
  return (
    typeof version === "string" &&
    VERSION_PATTERN.test(version) &&
    Object.values(pin.types).every(
      (types) => types === null || (isObject(types) && Object.values(types).every(isType)),
    )
  );
}

function isType(text: unknown): boolean {
  try {
    return typeof text === "string" && Boolean(readType(text));
  } catch {
    return false;
  }
}

import type { Position } from "../../../support/errors";

export type JsonValue = null | boolean | number | string | JsonValue[] | { [key: string]: JsonValue };

export type HclType =
  | { readonly kind: "string" | "number" | "bool" | "any" }
  | {
      readonly kind: "list" | "set" | "map";
      readonly element: HclType;
      /** On a set: the value may be a list instead, as `try(set, list)` is. */
      readonly orList?: true;
    }
  | { readonly kind: "tuple"; readonly elements: readonly HclType[] }
  | { readonly kind: "object"; readonly attributes: readonly HclAttribute[] };

export interface HclAttribute {
  readonly name: string;
  readonly type: HclType;
  readonly optional: boolean;
  readonly default?: DefaultValue;
}

export interface DefaultValue {
  /** As the module wrote it. */
  readonly text: string;
  /** Absent when only Terraform can work it out, as for `60 * 60`. */
  readonly value?: JsonValue;
}

export type Choices = readonly string[] | readonly number[];

export interface ModuleVariable {
  readonly name: string;
  /** `any` when the module declares none. */
  readonly type: HclType;
  readonly required: boolean;
  readonly default?: DefaultValue;
  readonly nullable: boolean;
  /** All that a validation lets it be, or lets its elements be. */
  readonly choices?: Choices;
  readonly sensitive: boolean;
  readonly description?: string;
  readonly deprecated?: string;
  readonly at: Position;
}

export interface ModuleOutput {
  readonly name: string;
  /** Undefined when the expression does not show it. Inside a type, `any` marks the parts not shown. */
  readonly type: HclType | undefined;
  readonly sensitive: boolean;
  readonly description?: string;
  readonly deprecated?: string;
}

export interface ModuleProvider {
  readonly name: string;
  readonly source?: string;
  readonly version?: string;
  /** From `configuration_aliases`, without the provider's name: `east` for `aws.east`. */
  readonly aliases: readonly string[];
}

export interface ProviderUse {
  readonly providers: readonly ModuleProvider[];
  /** False when a remote module is called, which may use others. */
  readonly isComplete: boolean;
}

/** Gives the object that a provider's `aws_vpc` or `data.aws_vpc` is, if that is known. */
export type ResourceTypes = (provider: string, type: string) => HclType | undefined;

/** What a caller of a module can see. Plain data, in the order of the module's files. */
export interface ModuleInterface {
  readonly variables: readonly ModuleVariable[];
  readonly outputs: readonly ModuleOutput[];
  readonly providers: readonly ModuleProvider[];
  readonly requiredVersion?: string;
  /** The local modules that it calls, directly or through each other, relative to its folder: `../bucket`. */
  readonly localModules: readonly string[];
}

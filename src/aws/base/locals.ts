import { TerraformLocal } from "cdktf";
import type { Construct } from "constructs";

/** Adds a local value, and returns its address, for use inside an expression. */
export const addLocal = (scope: Construct, id: string, value: unknown): string =>
  `local.${new TerraformLocal(scope, id, value).friendlyUniqueId}`;

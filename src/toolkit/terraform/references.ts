import { isObject } from "../../support/objects";

/** A module in the `configuration` of Terraform's JSON plan format. */
export interface ConfiguredModule {
  readonly resources?: readonly (Configured & { readonly address: string })[];
  readonly module_calls?: Record<string, Configured & { readonly module?: ConfiguredModule }>;
  readonly outputs?: Record<string, { readonly expression?: unknown }>;
  readonly variables?: Record<string, { readonly sensitive?: boolean }>;
}

interface Configured {
  readonly expressions?: Record<string, unknown>;
  readonly depends_on?: readonly string[];
}

/** Returns an address without the keys of `count` and `for_each`. */
export function withoutKeys(address: string): string {
  return address.replace(/\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g, "");
}

/** Returns the references that a plan's `configuration` lists for an expression or a block, sorted. */
export function referencesOf(expression: unknown): string[] {
  if (!isObject(expression) && !Array.isArray(expression)) return [];
  const found = Object.entries(expression).flatMap(([key, value]) => {
    if (key === "constant_value") return [];
    return typeof value === "string" ? [value] : referencesOf(value);
  });
  return [...new Set(found)].sort();
}

/** A module, and the call that gives it its inputs. */
interface Scope {
  readonly module: ConfiguredModule;
  readonly prefix: string;
  readonly caller?: { readonly scope: Scope; readonly call: Configured };
}

function enter(scope: Scope, name: string): Scope {
  const call = scope.module.module_calls?.[name] ?? {};
  return { module: call.module ?? {}, prefix: `${scope.prefix}module.${name}.`, caller: { scope, call } };
}

/** The resources behind a reference, through modules' inputs and outputs. Plans don't show what locals refer to. */
function resolve(scope: Scope, reference: string): string[] {
  const [head = "", name = "", third = ""] = withoutKeys(reference).split(".");
  const follow = (from: Scope, expression: unknown): string[] => [
    ...new Set(referencesOf(expression).flatMap((each) => resolve(from, each))),
  ];
  if (head === "var")
    return scope.caller ? follow(scope.caller.scope, scope.caller.call.expressions?.[name]) : [];
  if (head === "module") {
    const inner = enter(scope, name);
    return follow(inner, inner.module.outputs?.[third]?.expression);
  }
  const address = head === "data" ? `data.${name}.${third}` : `${head}.${name}`;
  return scope.module.resources?.some((resource) => resource.address === address)
    ? [scope.prefix + address]
    : [];
}

/** For each resource, the resources that it refers to. No address has instance keys. */
export function referencesByAddress(root: ConfiguredModule): Map<string, string[]> {
  const found = new Map<string, string[]>();
  const visit = (scope: Scope): void => {
    for (const { address, expressions, depends_on = [] } of scope.module.resources ?? []) {
      const targets = [...referencesOf(expressions), ...depends_on].flatMap((each) => resolve(scope, each));
      found.set(
        scope.prefix + address,
        [...new Set(targets)].filter((target) => target !== scope.prefix + address).sort(),
      );
    }
    for (const name of Object.keys(scope.module.module_calls ?? {})) visit(enter(scope, name));
  };
  visit({ module: root, prefix: "" });
  return found;
}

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

export function withoutKeys(address: string): string {
  return address.replace(/\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g, "");
}

function mentions(expression: unknown): string[] {
  if (typeof expression !== "object" || expression === null) return [];
  return Object.entries(expression).flatMap(([key, value]) => {
    if (key === "constant_value") return [];
    return key === "references" && Array.isArray(value) ? (value as string[]) : mentions(value);
  });
}

/** A module, with the way to what its caller passed it. */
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
    ...new Set(mentions(expression).flatMap((each) => resolve(from, each))),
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
      const targets = [...mentions(expressions), ...depends_on].flatMap((each) => resolve(scope, each));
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

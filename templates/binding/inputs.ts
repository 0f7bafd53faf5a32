import * as cdktf from "cdktf";

/** Where a value has attributes, and what the module calls each of them. */
export interface BindingShape {
  readonly fields?: { readonly [property: string]: readonly [name: string, shape?: BindingShape] };
  readonly items?: readonly BindingShape[];
  readonly each?: BindingShape;
}

/** Returns the arguments of the module's block. */
export function toArguments(config: object, { fields = {} }: BindingShape): { [name: string]: unknown } {
  const result: { [name: string]: unknown } = {};
  for (const [property, [name, shape]] of Object.entries(fields)) {
    const value = (config as { [property: string]: unknown })[property];
    if (value === undefined) continue;
    if (name === "__proto__") throw new Error("cdktf cannot pass a variable named __proto__.");
    result[name] = rename(value, shape);
  }
  return result;
}

/** Returns the same arguments in the form that `cdktf synth --hcl` takes. */
export function toHclArguments(values: { [name: string]: unknown }): { [name: string]: unknown } {
  const result: { [name: string]: unknown } = {};
  for (const [name, value] of Object.entries(values)) result[name] = { value };
  return result;
}

/** Gives attributes the module's spelling. Tokens and the keys of maps stay as they are. */
function rename(value: unknown, shape?: BindingShape): unknown {
  if (typeof value !== "object" || value === null || cdktf.Tokenization.isResolvable(value)) return value;
  if (Array.isArray(value))
    return value.map((item, index) => rename(item, shape?.items?.[index] ?? shape?.each));
  // An instance of a class is left to cdktf.
  if (!shape && Object.getPrototypeOf(Object.getPrototypeOf(value) ?? {}) !== null) return value;
  const fields = shape?.fields ?? {};
  const result: { [key: string]: unknown } = {};
  for (const [key, item] of Object.entries(value)) {
    const field = Object.prototype.hasOwnProperty.call(fields, key) ? fields[key] : undefined;
    const name = field?.[0] ?? key;
    // cdktf would lose this key. Terraform evaluates the template back into it.
    const safe = name === "__proto__" ? '${"__proto__"}' : name;
    if (item !== undefined) result[safe] = rename(item, field?.[1] ?? shape?.each);
  }
  return result;
}

/** Every object has these, so an optional property of the same name would reject even `{}`. */
export const OBJECT_MEMBERS = Object.getOwnPropertyNames(Object.prototype);

export function pascalCase(name: string): string {
  return name
    .split(/[^\p{L}\p{N}]+/u)
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join("");
}

function camelCase(name: string): string {
  const lowered = name === name.toUpperCase() ? name.toLowerCase() : name;
  return pascalCase(lowered).replace(/^./u, (first) => first.toLowerCase()) || name;
}

/**
 * Gives each item a property name: camelCase where that is free, and otherwise the module's own spelling.
 * The order of the module's files plays no part, so moving a block renames nothing.
 */
export function withProperties<Item extends { readonly name: string }>(
  items: readonly Item[],
  reserved: readonly string[],
  suffix = "",
): (Item & { property: string })[] {
  const rank = (name: string): number =>
    name === camelCase(name) ? 0 : /^[a-z\d]+(_[a-z\d]+)*$/.test(name) ? 1 : 2;
  const names = items.map(({ name }) => name).sort((a, b) => rank(a) - rank(b) || (a < b ? -1 : 1));
  const taken = new Set(reserved);
  const properties = new Map<string, string>();
  for (const name of names) {
    let property = camelCase(name) + suffix;
    if (taken.has(property)) property = name + suffix;
    while (taken.has(property)) property += "_";
    taken.add(property);
    properties.set(name, property);
  }
  return items.map((item) => ({ ...item, property: properties.get(item.name) ?? item.name }));
}

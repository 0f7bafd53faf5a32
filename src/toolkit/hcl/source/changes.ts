import { hashContent } from "../../../support/sources/tree";
import { type DefaultValue, formatValue, type HclType, type ModuleInterface } from "../module";

/** What the lock file keeps of an interface, so that an update needs nothing of the old source. */
export interface InterfaceOutline {
  /** By path, such as `rules[*].port`: `type` when required, and otherwise `type = default`. */
  readonly inputs: Readonly<Record<string, string>>;
  readonly outputs: readonly string[];
}

export interface InterfaceChange {
  /** Whether a caller may have to change, or may get another plan. */
  readonly breaking: boolean;
  readonly message: string;
}

type Row = [path: string, declaration: string];

export function outline({ variables, outputs }: ModuleInterface): InterfaceOutline {
  const rows = variables.flatMap(({ name, type, required, default: fallback, sensitive }) => {
    const spell = (value?: DefaultValue): string => {
      const text = value?.value === undefined ? (value?.text ?? "null") : formatValue(value.value);
      return sensitive && text !== "null" ? `(sensitive, ${hashContent(text).slice(0, 15)})` : text;
    };
    const row = (path: string, of: HclType, value?: string): Row[] => [
      [path, value === undefined ? shapeOf(of) : `${shapeOf(of)} = ${value}`],
      ...below(path, of),
    ];
    const below = (path: string, of: HclType): Row[] => {
      if ("element" in of) return below(`${path}[*]`, of.element);
      if (of.kind === "tuple")
        return of.elements.flatMap((element, index) => below(`${path}[${index}]`, element));
      if (of.kind !== "object") return [];
      return of.attributes.flatMap((field) =>
        row(`${path}.${field.name}`, field.type, field.optional ? spell(field.default) : undefined),
      );
    };
    return row(name, type, required ? undefined : spell(fallback));
  });
  return { inputs: Object.fromEntries(rows), outputs: outputs.map(({ name }) => name).sort() };
}

/** A type without its objects' attributes, which have rows of their own. */
function shapeOf(type: HclType): string {
  if ("element" in type) return `${type.kind}(${shapeOf(type.element)})`;
  return type.kind === "tuple" ? `tuple([${type.elements.map(shapeOf).join(", ")}])` : type.kind;
}

/** What differs for a caller, with the breaking changes first. */
export function compareOutlines(before: InterfaceOutline, after: InterfaceOutline): InterfaceChange[] {
  const [old, now] = [inputsOf(before), inputsOf(after)];
  const changes: InterfaceChange[] = [];
  const note = (breaking: boolean, message: string): void => void changes.push({ breaking, message });
  // The attributes of an input that came, went or changed its type would only repeat that news.
  const replaced: string[] = [];

  for (const path of [...new Set([...old.keys(), ...now.keys()])].sort()) {
    if (replaced.some((parent) => path.startsWith(`${parent}.`) || path.startsWith(`${parent}[`))) continue;
    const [was, is] = [old.get(path), now.get(path)];
    if (was?.type !== is?.type) replaced.push(path);
    if (!is) note(true, `removed input ${path}`);
    else if (!was)
      note(!is.fallback, `new ${is.fallback ? "optional" : "required"} input ${path} (${is.type})`);
    else {
      if (was.type !== is.type) note(true, `retyped input ${path}: ${was.type} -> ${is.type}`);
      if (was.fallback === is.fallback) continue;
      if (!is.fallback) note(true, `input ${path} is now required`);
      else if (!was.fallback) note(false, `input ${path} is now optional`);
      else note(true, `changed default of ${path}: ${was.fallback} -> ${is.fallback}`);
    }
  }
  for (const name of before.outputs) if (!after.outputs.includes(name)) note(true, `removed output ${name}`);
  for (const name of after.outputs) if (!before.outputs.includes(name)) note(false, `new output ${name}`);
  return changes.sort((a, b) => Number(b.breaking) - Number(a.breaking));
}

function inputsOf({ inputs }: InterfaceOutline): Map<string, { type?: string; fallback?: string }> {
  return new Map(
    Object.entries(inputs).map(([path, declaration]) => {
      const [type, fallback] = declaration.split(/ = (.*)/s);
      return [path, { type, fallback }];
    }),
  );
}

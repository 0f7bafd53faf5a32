import { escapeTags } from "../language";
import type { Choices, DefaultValue, HclAttribute, HclType, ModuleVariable } from "../module/model";
import { formatValue } from "../module/types";
import { OBJECT_MEMBERS, pascalCase, withProperties } from "./names";
import { block, docComment, propertyKey, quote } from "./typescript";

const TOKEN = "cdktf.IResolvable";
const PRIMITIVES = { string: "string", number: "number", bool: "boolean" };

/** The config's own properties, and the meta-arguments that a reader would take such a name for. */
const META_PROPERTIES = [
  "count",
  "dependsOn",
  "forEach",
  "providers",
  "skipAssetCreationFromLocalModules",
  "source",
  "version",
];

export interface Inputs {
  /** The config interface's members, one for each variable. */
  readonly members: readonly string[];
  /** One for each object type. */
  readonly interfaces: readonly string[];
  /** The table that takes properties back to the module's spelling. */
  readonly fields: string;
  /** One for each variable with choices. It stands for what the caller gave, so that a token can be told from a typo. */
  readonly parameters: readonly TypeParameter[];
}

export interface TypeParameter {
  readonly name: string;
  readonly base: "string" | "number";
}

export function generateInputs(
  variables: readonly ModuleVariable[],
  className: string,
  takenNames: readonly string[],
): Inputs {
  const types = new InputTypes(takenNames);
  const named = withProperties(variables, [...OBJECT_MEMBERS, ...META_PROPERTIES]);
  const members = named.map((variable) => {
    const { name, property, required, nullable, sensitive, description, deprecated } = variable;
    const comment = docComment([description, sensitive && "Sensitive."], {
      default: defaultText(variable.default),
      deprecated,
    });
    const type = variable.choices
      ? types.spellChoices(variable, variable.choices, className)
      : types.spell(variable.type, className + pascalCase(name));
    return (
      comment +
      member(property, required, nullable ? orNull(type) : type.replace(/^unknown$/, "NonNullable<unknown>"))
    );
  });
  return { members, interfaces: types.interfaces, fields: fieldTable(named), parameters: types.parameters };
}

class InputTypes {
  readonly interfaces: string[] = [];
  readonly parameters: TypeParameter[] = [];
  private readonly taken: Set<string>;

  constructor(takenNames: readonly string[]) {
    this.taken = new Set(takenNames);
  }

  /** `name` goes to the first object type on the way down. */
  spell(type: HclType, name: string): string {
    switch (type.kind) {
      case "any":
        return "unknown";
      case "list":
      case "set":
        return `readonly (${this.spell(type.element, name)})[] | ${TOKEN}`.replace("(unknown)", "unknown");
      case "map":
        return `{ readonly [key: string]: ${this.spell(type.element, name)} } | ${TOKEN}`;
      case "tuple":
        return `readonly [${type.elements.map((element, index) => this.spell(element, `${name}${index}`)).join(", ")}] | ${TOKEN}`;
      case "object":
        if (type.attributes.length === 0) return `{ readonly [key: string]: never } | ${TOKEN}`;
        return `${this.declare(type.attributes, name)} | ${TOKEN}`;
      default:
        return `${PRIMITIVES[type.kind]} | ${TOKEN}`;
    }
  }

  spellChoices({ name, type }: ModuleVariable, choices: Choices, className: string): string {
    const parameter = this.claim(`$${pascalCase(name)}`);
    this.parameters.push({ name: parameter, base: typeof choices[0] === "string" ? "string" : "number" });
    const union = choices.map((choice) => (typeof choice === "string" ? quote(escapeTags(choice)) : choice));
    const one = `${className}OneOf<${union.join(" | ")}, ${parameter}> | ${TOKEN}`;
    return "element" in type ? `readonly (${one})[] | ${TOKEN}` : one;
  }

  private claim(wanted: string): string {
    let name = wanted;
    for (let number = 2; this.taken.has(name); number++) name = `${wanted}${number}`;
    this.taken.add(name);
    return name;
  }

  private declare(attributes: readonly HclAttribute[], wanted: string): string {
    const name = this.claim(wanted);
    const place = this.interfaces.push("") - 1;
    const members = withProperties(attributes, OBJECT_MEMBERS).map((attribute) => {
      const type = orNull(this.spell(attribute.type, wanted + pascalCase(attribute.name)));
      return (
        docComment([], { default: defaultText(attribute.default) }) +
        member(attribute.property, !attribute.optional, type)
      );
    });
    this.interfaces[place] = `export interface ${name} ${block(members)}`;
    return name;
  }
}

/** An optional one takes `undefined` under `exactOptionalPropertyTypes` too. */
export function member(property: string, required: boolean, type: string): string {
  const orUndefined = required || type === "unknown" ? "" : " | undefined";
  return `readonly ${propertyKey(property)}${required ? "" : "?"}: ${type}${orUndefined};`;
}

function orNull(type: string): string {
  return type === "unknown" ? type : `${type} | null`;
}

function defaultText(fallback: DefaultValue | undefined): string | undefined {
  return fallback?.value === undefined ? fallback?.text : formatValue(fallback.value);
}

function fieldTable(fields: readonly { property: string; name: string; type: HclType }[]): string {
  return block(
    fields.map(({ property, name, type }) => {
      const shape = shapeOf(type);
      return `${propertyKey(property)}: [${quote(name)}${shape ? `, ${shape}` : ""}],`;
    }),
  );
}

/** Undefined for a type with no attributes to rename. */
function shapeOf(type: HclType): string | undefined {
  if (type.kind === "object")
    return `{ fields: ${fieldTable(withProperties(type.attributes, OBJECT_MEMBERS))} }`;
  if (type.kind === "tuple") {
    const shapes = type.elements.map(shapeOf);
    return shapes.some(Boolean)
      ? `{ items: [${shapes.map((shape) => shape ?? "{}").join(", ")}] }`
      : undefined;
  }
  const each = "element" in type ? shapeOf(type.element) : undefined;
  return each && `{ each: ${each} }`;
}

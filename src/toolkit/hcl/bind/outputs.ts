import { elementOf } from "../module/common";
import type { HclType, ModuleOutput } from "../module/model";
import { OBJECT_MEMBERS, withProperties } from "./names";
import { block, docComment, propertyKey, quote } from "./typescript";

/** How an output looks in TypeScript. */
interface View {
  readonly type: string;
  /** Makes that type from an expression of the class `Value`. */
  readonly from: (value: string) => string;
}

export function generateGetters(outputs: readonly ModuleOutput[], className: string): string[] {
  return withProperties(outputs, ["interpolationForOutput"], "Output").map((output) => {
    const { name, property, sensitive, description, deprecated } = output;
    const view = viewOf(output.type ?? { kind: "any" }, className);
    const comment = docComment(
      [description, sensitive && "Sensitive, as is a `TerraformOutput` made from it."],
      { deprecated },
    );
    const body = `return readOutput(this, ${quote(name)}, (value) => ${view.from("value")}${sensitive ? ", secret" : ""});`;
    return `${comment}get ${propertyKey(property)}(): ${className}Output<Each, ${view.type}> ${block([body])}`;
  });
}

/** Whether the binding gives every part of such an output a type. */
export function isTyped(type: HclType | undefined): boolean {
  if (!type || type.kind === "any") return false;
  if (type.kind === "object") return type.attributes.every((attribute) => isTyped(attribute.type));
  return "element" in type || type.kind === "tuple" ? isTyped(elementOf(type)) : true;
}

function viewOf(type: HclType, className: string): View {
  const method = (spelling: string, name: string): View => ({
    type: spelling,
    from: (value) => `${value}.${name}()`,
  });
  const collection = (element: HclType): View => {
    const inner = viewOf(element, className);
    return {
      type: `${className}Collection<${inner.type}>`,
      from: (value) => `new ${className}Collection(${value}, (item) => ${inner.from("item")})`,
    };
  };
  const unknown: View = { type: `${className}Value`, from: (value) => value };

  switch (type.kind) {
    case "any":
      return unknown;
    case "string":
      return method("string", "asString");
    case "number":
      return method("number", "asNumber");
    case "bool":
      return method("cdktf.IResolvable", "asBoolean");
    case "set": {
      // A set has no indexes, so it is offered as a list.
      const list = viewOf({ kind: "list", element: type.element }, className);
      return {
        type: list.type,
        from: (value) => list.from(`new ${className}Value(cdktf.call("tolist", [${value}]))`),
      };
    }
    case "list":
      if (type.element.kind === "string") return method("string[]", "asList");
      if (type.element.kind === "number") return method("number[]", "asNumberList");
      return type.element.kind === "any" ? unknown : collection(type.element);
    case "map":
      if (type.element.kind === "string") return method("{ [key: string]: string }", "asMap");
      return type.element.kind === "any" ? unknown : collection(type.element);
    case "tuple":
      return viewOf({ kind: "list", element: elementOf(type) }, className);
    case "object": {
      const members = withProperties(type.attributes, OBJECT_MEMBERS).map(
        ({ name, property, type: inner }) => ({
          key: propertyKey(property),
          name: quote(name),
          view: viewOf(inner, className),
        }),
      );
      if (members.length === 0) return unknown;
      const attributes = block(
        members.map(({ key, name, view }) => `${key}: ${view.from(`object.get(${name})`)},`),
      );
      return {
        type: `${className}Object<${block(members.map(({ key, view }) => `readonly ${key}: ${view.type};`))}>`,
        from: (value) => `new ${className}Object(${value}, (object) => (${attributes}))`,
      };
    }
  }
}

import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { LOCAL_SOURCE } from "../language";
import { type Expression, keyOf } from "../syntax/tree";
import { common, elementOf, listOf, mapOf, NUMBER, objectOf, STRING } from "./common";
import { all, providersOf, readVariable, textOf, valueOf } from "./declarations";
import { type Arguments, type Declaration, type ModuleFolder, readFolder } from "./folder";
import { type Bound, Inference, type Names } from "./infer";
import type { HclType, ResourceTypes } from "./model";
import { ANY, readDeclaredType } from "./types";

/** The one resource that needs no provider, and so has no schema to pin. */
const TERRAFORM_DATA = objectOf([
  ["id", STRING],
  ["input", ANY],
  ["output", ANY],
  ["triggers_replace", ANY],
]);

// Modules can multiply their calls, or call themselves. Past this bound a call has no type.
const MAX_CALLS = 1000;

/** What all the modules under one root share. */
interface Context {
  readonly inference: Inference;
  readonly resourceTypes: ResourceTypes;
  /** By real path. */
  readonly folders: Map<string, ModuleFolder>;
  calls: number;
}

/** Gives the type of what the caller passes for a variable, and nothing if it passes none. */
type Passed = (variable: string) => HclType | undefined;

/** Returns the type of each output of a module, whatever it is called with. */
export function outputTypes(
  path: string,
  own: ModuleFolder,
  resourceTypes: ResourceTypes,
): Map<string, HclType> {
  const context = { inference: new Inference(), resourceTypes, folders: new Map(), calls: 0 };
  const scope = new Scope(context, path, own, () => ANY);
  return new Map(all("output", own).map((output) => [output.name, scope.output(output)]));
}

/** One call of a module. Each name is worked out when it is first used, since two modules may feed each other. */
class Scope implements Names {
  private readonly known = new Map<string, HclType>();
  private readonly declared: ReadonlyMap<string, Declaration>;

  constructor(
    private readonly context: Context,
    private readonly path: string,
    private readonly folder: ModuleFolder,
    private readonly passed: Passed,
  ) {
    this.declared = new Map(folder.declarations.map((each) => [`${each.kind} ${each.name}`, each]));
  }

  output(output: Declaration): HclType {
    const [value, type] = [valueOf(output), output.attributes.get("type")];
    return this.once(`output ${output.name}`, () => (type ? readDeclaredType(type) : this.typeOf(value)));
  }

  resolve([root = "", first = "", second = ""]: readonly (string | undefined)[]): [HclType, number] {
    switch (root) {
      case "var":
        return [this.named("variable", first, (variable) => this.variable(variable)), 2];
      case "local":
        return [this.named("local value", first, (local) => this.typeOf(valueOf(local))), 2];
      case "module":
        return [this.named("module", first, ({ attributes }) => this.call(attributes)), 2];
      case "path":
      case "terraform":
        return [root === "path" || first === "workspace" ? STRING : ANY, 2];
      case "data":
      case "resource":
        return [this.resource(root, first, second), 3];
      default:
        return [this.resource("resource", root, first), 2];
    }
  }

  // A branch that fails, as `aws_vpc.this[0].id` does with no instance, has no type and converts nothing.
  isAlwaysString(expression: Expression, depth = 0): boolean {
    if (expression.kind !== "traversal") return expression.kind === "template";
    const { source, steps } = expression;
    const [name, ...more] = steps.map(keyOf);
    if (source.kind !== "name" || more.length > 0) return false;
    const variable = source.text === "var" && this.declared.get(`variable ${name}`);
    if (variable) return readVariable(variable).type.kind === "string";
    const local = source.text === "local" && this.declared.get(`local value ${name}`);
    return local && depth < 10 ? this.isAlwaysString(valueOf(local), depth + 1) : false;
  }

  private typeOf(expression: Expression, bound?: Bound): HclType {
    return this.context.inference.typeOf(expression, this, bound);
  }

  private named(kind: Declaration["kind"], name: string, read: (found: Declaration) => HclType): HclType {
    const found = this.declared.get(`${kind} ${name}`);
    return found ? this.once(`${kind} ${name}`, () => read(found)) : ANY;
  }

  private once(key: string, work: () => HclType): HclType {
    if (!this.known.has(key)) {
      this.known.set(key, ANY); // Ends a cycle.
      this.known.set(key, work());
    }
    return this.known.get(key) ?? ANY;
  }

  /** A variable without a type has that of its argument, or of its default. */
  private variable(declaration: Declaration): HclType {
    const { name, type, nullable } = readVariable(declaration);
    if (type.kind !== "any") return type;
    const [argument, fallback] = [this.passed(name), declaration.attributes.get("default")];
    if (!fallback || (argument && nullable)) return argument ?? ANY;
    return argument ? common([argument, this.typeOf(fallback)]) : this.typeOf(fallback);
  }

  private resource(kind: "resource" | "data", type: string, name: string): HclType {
    const settings = this.folder.resources.get(`${kind}.${type}.${name}`);
    if (!settings) return ANY;
    const localName = (textOf(settings.get("provider")) ?? type.replace(/_.*/s, "")).replace(/[.[].*/s, "");
    if (localName === "terraform")
      return repeated(type === "terraform_data" ? TERRAFORM_DATA : ANY, settings);
    const provider = providersOf(this.folder).find((each) => each.name === localName)?.source ?? localName;
    return repeated(
      this.context.resourceTypes(provider, kind === "data" ? `data.${type}` : type) ?? ANY,
      settings,
    );
  }

  private call(settings: Arguments): HclType {
    const source = textOf(settings.get("source")) ?? "";
    const path = join(this.path, source);
    if (!LOCAL_SOURCE.test(source) || !existsSync(path)) return repeated(ANY, settings);
    if (this.context.calls++ >= MAX_CALLS) return ANY;
    const { folders } = this.context;
    const folder = folders.get(realpathSync(path)) ?? readFolder(path);
    folders.set(realpathSync(path), folder);

    const inner = new Scope(this.context, path, folder, (variable) => {
      const argument = settings.get(variable);
      return argument && this.typeOf(argument, this.instanceNames(settings));
    });
    const attributes = all("output", folder).map((output) => {
      let first: HclType | undefined;
      return {
        name: output.name,
        optional: false,
        get type(): HclType {
          const type = inner.output(output);
          // The answer given within a cycle stays, or a type could hold itself.
          return (first ??= type);
        },
      };
    });
    return repeated({ kind: "object", attributes }, settings);
  }

  /** Returns `each` and `count`, as the arguments of a block see them. */
  private instanceNames(settings: Arguments): Bound {
    const keys = settings.get("for_each");
    const each = objectOf([
      ["key", STRING],
      ["value", keys ? elementOf(this.typeOf(keys)) : ANY],
    ]);
    return new Map([
      ["each", each],
      ["count", objectOf([["index", NUMBER]])],
    ]);
  }
}

function repeated(instance: HclType, settings: Arguments): HclType {
  if (settings.has("count")) return listOf(instance);
  return settings.has("for_each") ? mapOf(instance) : instance;
}

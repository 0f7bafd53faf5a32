// The code that a binding carries with it, since it may import nothing of mirrorform.
// Its types start with the class's name, so that several bindings can be re-exported side by side.
import { quote } from "./typescript";

export const RUNTIME_TYPES = ["Collection", "Config", "Object", "Output", "Shape", "Value"];
export const RUNTIME_GLOBALS = ["Array", "Error", "NonNullable", "Object", "WeakMap"];

export const renaming = (name: string): string => String.raw`interface ${name}Shape {
  readonly fields?: { readonly [property: string]: readonly [name: string, shape?: ${name}Shape] };
  readonly items?: readonly ${name}Shape[];
  readonly each?: ${name}Shape;
}

/** Takes attributes back to the module's spelling. Tokens and the keys of maps stay as they are. */
function toModule(value: unknown, shape?: ${name}Shape): unknown {
  if (typeof value !== "object" || value === null || cdktf.Tokenization.isResolvable(value)) return value;
  if (Array.isArray(value)) return value.map((item, index) => toModule(item, shape?.items?.[index] ?? shape?.each));
  // Not plain data: cdktf knows best what to do with it.
  if (!shape && Object.getPrototypeOf(Object.getPrototypeOf(value) ?? {}) !== null) return value;
  const fields = shape?.fields ?? {};
  const result: { [key: string]: unknown } = {};
  for (const [key, item] of Object.entries(value)) {
    const field = Object.prototype.hasOwnProperty.call(fields, key) ? fields[key] : undefined;
    const name = field?.[0] ?? key;
    // cdktf would lose this key. Terraform evaluates the template back into it.
    const safe = name === "__proto__" ? '${"$"}{"__proto__"}' : name;
    if (item !== undefined) result[safe] = toModule(item, field?.[1] ?? shape?.each);
  }
  return result;
}`;

export const inputMethods = `protected override synthesizeAttributes(): { [name: string]: unknown } {
  const given = this.given as unknown as { [property: string]: unknown };
  const attributes: { [name: string]: unknown } = {};
  for (const [property, [name, shape]] of Object.entries(inputs.fields ?? {})) {
    if (given[property] === undefined) continue;
    if (name === "__proto__") throw new Error(this.node.path + ": cdktf cannot pass a variable named __proto__.");
    attributes[name] = toModule(given[property], shape);
  }
  return attributes;
}

protected override synthesizeHclAttributes(): { [name: string]: unknown } {
  const attributes = this.synthesizeAttributes();
  for (const name of Object.keys(attributes)) attributes[name] = { value: attributes[name] };
  return attributes;
}`;

export const views = (
  name: string,
): string => `/** A value that only Terraform knows. Use it as a token, or say what it is. */
export class ${name}Value implements cdktf.IResolvable {
  readonly creationStack: string[] = [];
  private readonly token: cdktf.IResolvable;

  constructor(token: cdktf.IResolvable) {
    this.token = token;
  }

  asString(): string {
    return cdktf.Token.asString(this.token);
  }

  asNumber(): number {
    return cdktf.Token.asNumber(this.token);
  }

  asBoolean(): cdktf.IResolvable {
    return this.token;
  }

  asList(): string[] {
    return cdktf.Token.asList(this.token);
  }

  asNumberList(): number[] {
    return cdktf.Token.asNumberList(this.token);
  }

  asMap(): { [key: string]: string } {
    return cdktf.Token.asStringMap(this.token);
  }

  /** An element, or an attribute in the module's spelling. */
  get(key: string | number): ${name}Value {
    // Left to itself, cdktf takes "*" for a splat, does not escape quotes, and writes two indexes as .0.1.
    const asIs = cdktf.Token.isUnresolved(key) || /^[A-Za-z_]\\w*$/.test(key.toString());
    const index = asIs ? key : cdktf.Token.asAny(JSON.stringify(key).replace(/([$%])\\{/g, "$1\\\\u007b"));
    return new ${name}Value(cdktf.propertyAccess(this.token, [index]));
  }

  resolve(): unknown {
    return this.token;
  }

  toString(): string {
    return this.asString();
  }
}

/** A list or a map whose elements have a known type. */
export class ${name}Collection<Element> extends ${name}Value {
  private readonly view: (value: ${name}Value) => Element;

  constructor(token: cdktf.IResolvable, view: (value: ${name}Value) => Element) {
    super(token);
    this.view = view;
  }

  at(key: string | number): Element {
    return this.view(this.get(key));
  }
}

/** With \`forEach\`, an output is a map from each instance's key to its value. */
export type ${name}Output<Each, Type> = Each extends undefined ? Type : ${name}Collection<Type>;`;

export const objectView = (name: string): string => `/** An object whose attributes are known. */
export class ${name}Object<Attributes> extends ${name}Value {
  readonly attributes: Attributes;

  constructor(token: cdktf.IResolvable, view: (value: ${name}Value) => Attributes) {
    super(token);
    this.attributes = view(this);
  }
}`;

// cdktf's own interpolationForOutput splats a module with for_each, which is a map and cannot be splatted.
export const outputMethods = (name: string): string => `private referTo(output: string): cdktf.IResolvable {
  const address = "module." + this.friendlyUniqueId;
  const all = \`zipmap(keys(\${address}), values(\${address})[*].\${output})\`;
  return cdktf.ref(this.forEach ? all : \`\${address}.\${output}\`, this.cdktfStack);
}

private present<Type>(token: cdktf.IResolvable, view: (value: ${name}Value) => Type): ${name}Output<Each, Type> {
  const output = this.forEach ? new ${name}Collection(token, view) : view(new ${name}Value(token));
  return output as ${name}Output<Each, Type>;
}`;

export const secrets = `let secretsResolved = 0;

/** Terraform refuses an output that holds a secret and does not say so. An explicit \`sensitive\` is respected. */
const markOutputs: cdktf.IAspect = {
  visit(node): void {
    if (!cdktf.TerraformOutput.isTerraformOutput(node)) return;
    const before = secretsResolved;
    const resolver = new cdktf.DefaultTokenResolver(new cdktf.StringConcat());
    cdktf.Tokenization.resolve(node.toTerraform(), { scope: node, resolver });
    if (secretsResolved > before) node.sensitive ??= true;
  },
};

function secret(owner: Construct, token: cdktf.IResolvable): cdktf.IResolvable {
  const watch = (scope: Construct): void => {
    const aspects = cdktf.Aspects.of(cdktf.TerraformStack.of(scope));
    if (!aspects.all.includes(markOutputs)) aspects.add(markOutputs);
  };
  watch(owner);
  return cdktf.Lazy.anyValue({
    produce(context): unknown {
      secretsResolved++;
      if (context.preparing) watch(context.scope);
      // Remote state forgets what is sensitive, so another stack must be told again.
      return cdktf.call("sensitive", [token]);
    },
  });
}`;

export interface Copy {
  /** From the binding's folder to the module's. */
  readonly folder: string;
  /** How many of the folders above the module's files the copy keeps, so that `../` calls stay inside it. */
  readonly levels: number;
  /** What to copy, relative to the module's folder. */
  readonly parts: readonly string[];
}

export const copying = (
  name: string,
  { folder, levels, parts }: Copy,
): string => String.raw`const moduleFolder = ${quote(folder)};
const copies = new WeakMap<cdktf.TerraformStack, string>();

/** The path to this file's folder. A stack trace has it in both CommonJS and ES modules. */
function ownFolder(): string[] {
  const file = /\((.+):\d+:\d+\)$/m.exec(new Error().stack ?? "")?.[1] ?? "";
  const path = file.startsWith("file://") ? decodeURIComponent(file.replace(/^file:\/\/(\/(?=\w:))?/, "")) : file;
  return path.split(/[\\/]/).slice(0, -1);
}

/** A compiler may have put this file up to two folders deeper than its source, as in dist/. */
function findModule(stack: cdktf.TerraformStack): string[] {
  const own = ownFolder();
  for (const up of [0, 1, 2]) {
    const path = own.slice(0, Math.max(1, own.length - up));
    for (const step of moduleFolder.split("/")) {
      if (step === "..") path.pop();
      else if (step !== ".") path.push(step);
    }
    try {
      new cdktf.TerraformAsset(stack, "${name}-probe", { path: path.join("/"), assetHash: "probe" });
      return path;
    } catch {
      continue;
    } finally {
      stack.node.tryRemoveChild("${name}-probe");
    }
  }
  throw new Error("${name}: no module at " + moduleFolder + " from " + own.join("/") + ". Bind it again, or pass source.");
}

/** Copies the module, and the local modules that it calls, into the stack's folder once. Returns its source. */
function copyModule(scope: Construct): string {
  const stack = cdktf.TerraformStack.of(scope);
  const known = copies.get(stack);
  if (known) return known;
  const path = findModule(stack);
  const kept = path.slice(path.length - ${levels}).join("/");
  let id = "${name}-source";
  while (stack.node.tryFindChild(id)) id += "-2";
  // An asset lands in assets/<id>/<assetHash>, so the hashes place all parts in the first one's folder.
  let root = "";
  for (const [index, part] of [${parts.map(quote).join(", ")}].entries()) {
    const asset = new cdktf.TerraformAsset(stack, index ? id + "-part" + index : id, {
      path: [...path, part].join("/"),
      assetHash: [index ? "../../" + root : ".", kept, part].join("/"),
    });
    root ||= asset.path.split("/").slice(0, 2).join("/");
  }
  const source = [".", root, kept].filter(Boolean).join("/");
  copies.set(stack, source);
  return source;
}`;

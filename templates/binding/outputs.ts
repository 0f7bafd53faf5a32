import * as cdktf from "cdktf";

/** A value that only Terraform knows. Use it as a token, or say what it is. */
export class BindingValue implements cdktf.IResolvable {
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
  get(key: string | number): BindingValue {
    // Left to itself, cdktf takes "*" for a splat, does not escape quotes, and writes two indexes as .0.1.
    const asIs = cdktf.Token.isUnresolved(key) || /^[A-Za-z_]\w*$/.test(key.toString());
    const index = asIs ? key : cdktf.Token.asAny(JSON.stringify(key).replace(/([$%])\{/g, "$1\\u007b"));
    return new BindingValue(cdktf.propertyAccess(this.token, [index]));
  }

  resolve(): unknown {
    return this.token;
  }

  toString(): string {
    return this.asString();
  }
}

/** A list or a map whose elements have a known type. */
export class BindingCollection<Element> extends BindingValue {
  private readonly view: (value: BindingValue) => Element;

  constructor(token: cdktf.IResolvable, view: (value: BindingValue) => Element) {
    super(token);
    this.view = view;
  }

  at(key: string | number): Element {
    return this.view(this.get(key));
  }
}

/** An object whose attributes are known. */
export class BindingObject<Attributes> extends BindingValue {
  readonly attributes: Attributes;

  constructor(token: cdktf.IResolvable, view: (value: BindingValue) => Attributes) {
    super(token);
    this.attributes = view(this);
  }
}

/** With `forEach`, an output is a map from each instance's key to its value. */
export type BindingOutput<Each, Type> = Each extends undefined ? Type : BindingCollection<Type>;

/** Returns one output of a module, as `view` presents it. */
export function readOutput<Each, Type>(
  owner: cdktf.TerraformModule,
  name: string,
  view: (value: BindingValue) => Type,
  protect?: (owner: cdktf.TerraformModule, token: cdktf.IResolvable) => cdktf.IResolvable,
): BindingOutput<Each, Type> {
  const address = `module.${owner.friendlyUniqueId}`;
  // cdktf's own interpolationForOutput splats a module with for_each, which is a map and cannot be splatted.
  const byKey = `zipmap(keys(${address}), values(${address})[*].${name})`;
  const reference = cdktf.ref(owner.forEach ? byKey : `${address}.${name}`, owner.cdktfStack);
  const token = protect ? protect(owner, reference) : reference;
  const output = owner.forEach ? new BindingCollection(token, view) : view(new BindingValue(token));
  return output as BindingOutput<Each, Type>;
}

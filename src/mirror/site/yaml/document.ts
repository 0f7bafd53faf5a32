import { type Alias, isAlias, isScalar, isSeq, type ParsedNode, type Scalar, type YAMLMap } from "yaml";
import { type Position, type Problem, UserError } from "../../../support/errors";
import { didYouMean } from "../../../support/suggest";
import { LIMITS } from "../limits";
import { PASSWORD_IN_URL, passwordSpans, quote } from "../../../support/secrets/names";
import { parseSyntax, type Syntax, TOO_DEEP } from "./syntax";
import { entries, inBlueprint, isList, isMapping, keyPosition, type Tree } from "./tree";

/** YAML text as a tree, with aliases and `<<` expanded. Mistakes that leave it readable go to `problems`. */
export function parseTree(text: string, file: string, problems: Problem[], blueprintFolder?: string): Tree {
  const { root, position: inFile } = parseSyntax(text, file);
  const position: typeof inFile =
    blueprintFolder === undefined ? inFile : (offset) => inBlueprint(inFile(offset), blueprintFolder);
  return root ? new TreeBuilder(text, position, problems).build(root) : { value: null, at: position(0) };
}

class TreeBuilder {
  private readonly anchors = new Map<string, Tree>();
  private readonly insidePassword: Uint8Array;
  private values = 0;

  constructor(
    private readonly text: string,
    private readonly position: Syntax["position"],
    private readonly problems: Problem[],
  ) {
    this.insidePassword = new Uint8Array(text.length);
    for (const [start, end] of passwordSpans(text)) this.insidePassword.fill(1, start, end);
  }

  build(node: ParsedNode): Tree {
    const at = this.position(node.range[0]);
    // A comma or a bracket in a password splits the URL, and the pieces must not reach a message.
    if (this.insidePassword[node.range[0]])
      throw new UserError("invalid-site", [...this.problems, { ...PASSWORD_IN_URL, at }]);
    if (isAlias(node)) return this.expand(node, at);
    this.count(at);
    const value = isScalar(node)
      ? this.scalar(node, at)
      : isSeq(node)
        ? node.items.map((item) => this.build(item))
        : this.mapping(node);
    const quoted = isScalar(node) && (node.type !== "PLAIN" || node.tag === "tag:yaml.org,2002:str");
    const tree = { value, at, ...(quoted && { quoted }) };
    if (node.anchor) this.anchors.set(node.anchor, tree);
    return tree;
  }

  private scalar({ source, type, range }: Scalar.Parsed, at: Position): string | null {
    if (source.length > LIMITS.valueLength) {
      const message = `This value is longer than the limit of ${LIMITS.valueLength} characters.`;
      throw new UserError("too-large", { message, fix: "Shorten it.", at });
    }
    // YAML joins such a line to the one above, hyphen and all.
    if (type === "PLAIN" && /\n *- /.test(this.text.slice(range[0], range[1]))) {
      const message = "The next line looks like a list item, but YAML reads it as part of this value.";
      this.problems.push({ message, fix: "Line the hyphens up, or put the value in quotes.", at });
    }
    return type === "PLAIN" && /^(|~|null|Null|NULL)$/.test(source) ? null : source;
  }

  private mapping(node: YAMLMap.Parsed): Map<string, Tree> {
    const own = new Map<string, Tree>();
    const merged: Tree[] = [];
    for (const pair of node.items) {
      const { value: key, at: keyAt } = this.build(pair.key);
      const child = pair.value ? this.build(pair.value) : { value: null, at: keyAt, noColon: true };
      const first = typeof key === "string" && own.get(key);
      if (typeof key !== "string" || key === "__proto__") {
        this.problems.push({ message: "This cannot be a key.", fix: "Write a plain name.", at: keyAt });
      } else if (key === "<<") {
        merged.push(...(isList(child) ? child.value : [child]));
      } else if (first) {
        const message = `Duplicate key ${quote(key)}, first given on line ${keyPosition(first).line}.`;
        this.problems.push({ message, fix: "Keep one of them.", at: keyAt });
      } else {
        own.set(key, { ...child, keyAt });
      }
    }
    for (const source of merged) {
      if (!isMapping(source)) {
        this.problems.push({
          message: "Only mappings can be merged.",
          fix: "Write <<: *name.",
          at: source.at,
        });
      }
      for (const [key, child] of entries(source)) if (!own.has(key)) own.set(key, child);
    }
    return own;
  }

  private expand({ source }: Alias, at: Position): Tree {
    const target = this.anchors.get(source);
    if (!target) {
      // The message leaves the name out, since YAML reads an unquoted password that starts with * as an alias.
      const fix =
        didYouMean(source, this.anchors.keys()) ??
        "Define it with &name earlier in the file, or put the value in quotes.";
      throw new UserError("invalid-site", [
        ...this.problems,
        { message: "This alias has no anchor.", fix, at },
      ]);
    }
    this.countCopy(target, at, 0);
    return target;
  }

  private countCopy(tree: Tree, at: Position, depth: number): void {
    if (depth > LIMITS.depth) throw new UserError("too-large", { ...TOO_DEEP, at });
    this.count(at);
    for (const child of isList(tree) ? tree.value : entries(tree).values())
      this.countCopy(child, at, depth + 1);
  }

  private count(at: Position): void {
    if (++this.values <= LIMITS.values) return;
    const message = `With its aliases expanded, the file passes the limit of ${LIMITS.values} values.`;
    throw new UserError("too-large", { message, fix: "Nest fewer aliases, or split the site.", at });
  }
}

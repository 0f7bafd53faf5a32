import { isObject } from "../../../support/objects";
import { hasTags } from "../language";
import { parseTemplate } from "./parse";
import { HclError } from "./scanner";
import { childrenOf, type Expression, KEYWORDS, keyOf, type Template, type Traversal } from "./tree";

/** One mention of a named thing in an expression. */
export interface Reference {
  /** Such as `aws_vpc.main`, `data.aws_ami.base`, `module.vpc` or `local.name`. */
  readonly address: string;
  /** The attributes and indexes after the address, up to the first that is computed or a splat. */
  readonly steps: readonly string[];
}

/**
 * Returns what the expressions in a value of a `.tf.json` file refer to.
 * Text that can't be parsed refers to nothing: Terraform, or printing it, reports that with its place.
 */
export function referencesIn(json: unknown): Reference[] {
  if (isObject(json) || Array.isArray(json)) return Object.entries(json).flat().flatMap(referencesIn);
  try {
    return typeof json === "string" && hasTags(json) ? freeIn(parseTemplate(json), []) : [];
  } catch (error) {
    if (error instanceof HclError) return [];
    throw error;
  }
}

/** The references of an expression, but for those to the loop variables in `bound`. */
function freeIn(node: Expression, bound: readonly string[]): Reference[] {
  if (node.kind === "template") return freeInTemplate(node, bound);
  if (node.kind === "name") return reference(node.text, [], bound);
  return childrenOf(node).flatMap((child, index) => {
    if (node.kind === "traversal" && index === 0 && child.kind === "name")
      return reference(child.text, node.steps, bound);
    // The first child of a loop is its collection, which the loop's variables don't reach.
    return freeIn(child, node.kind === "for" && index > 0 ? [...bound, ...node.variables] : bound);
  });
}

function freeInTemplate({ parts }: Template, bound: readonly string[]): Reference[] {
  const scopes = [bound];
  return parts.flatMap((part) => {
    if (typeof part === "string") return [];
    const found = part.expression ? freeIn(part.expression, scopes.flat()) : [];
    if (part.variables) scopes.push(part.variables);
    if (part.directive === "endfor") scopes.pop();
    return found;
  });
}

function reference(root: string, steps: Traversal["steps"], bound: readonly string[]): Reference[] {
  if (KEYWORDS.has(root) || bound.includes(root)) return [];
  const path = [root];
  for (const key of steps.map(keyOf)) {
    if (key === undefined) break;
    path.push(key);
  }
  const length = ["data", "ephemeral", "action"].includes(root) ? 3 : 2;
  return [{ address: path.slice(0, length).join("."), steps: path.slice(length) }];
}

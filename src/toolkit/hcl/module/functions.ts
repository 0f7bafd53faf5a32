import type { HclType } from "./model";
import { ANY } from "./types";

export const STRING: HclType = { kind: "string" };
export const NUMBER: HclType = { kind: "number" };
export const BOOL: HclType = { kind: "bool" };

export const listOf = (element: HclType): HclType => ({ kind: "list", element });
export const mapOf = (element: HclType): HclType => ({ kind: "map", element });

const FIXED_RESULTS: readonly [HclType, string][] = [
  [
    STRING,
    `abspath base64decode base64encode base64gzip base64sha256 base64sha512 basename bcrypt chomp cidrhost
     cidrnetmask cidrsubnet dirname file filebase64 filebase64sha256 filebase64sha512 filemd5 filesha1 filesha256
     filesha512 format formatdate indent join jsonencode lower md5 pathexpand plantimestamp replace sha1 sha256
     sha512 strrev substr textdecodebase64 textencodebase64 timeadd timestamp title tostring trim trimprefix
     trimspace trimsuffix upper urlencode uuid uuidv5 yamlencode provider::terraform::encode_expr
     provider::terraform::encode_tfvars`,
  ],
  [NUMBER, "abs ceil floor index length log max min parseint pow signum sum timecmp tonumber"],
  [BOOL, "alltrue anytrue can contains endswith fileexists issensitive startswith strcontains tobool"],
  [listOf(STRING), "cidrsubnets compact formatlist keys sort split"],
  [listOf(NUMBER), "range"],
  [{ kind: "set", element: STRING }, "fileset"],
  [mapOf(listOf(STRING)), "transpose"],
];
const RESULTS = new Map(
  FIXED_RESULTS.flatMap(([type, names]) => names.split(/\s+/).map((name) => [name, type])),
);

/** What a function returns for arguments of these types. */
export function resultOf(name: string, args: readonly HclType[]): HclType {
  const [first = ANY, second = ANY, third] = args;
  switch (name) {
    case "sensitive":
    case "nonsensitive":
      return first;
    case "try":
    case "coalesce":
    case "coalescelist":
      return common(args);
    case "element":
    case "one":
      return elementOf(first);
    case "lookup":
      return third ? common([elementOf(first), third]) : elementOf(first);
    case "distinct":
    case "reverse":
    case "slice":
    case "tolist":
    case "values":
      return listOf(elementOf(first));
    case "concat":
      return listOf(commonElement(args));
    case "flatten":
      return listOf(leafOf(first));
    case "toset":
      return { kind: "set", element: elementOf(first) };
    case "setintersection":
    case "setsubtract":
    case "setunion":
      return { kind: "set", element: commonElement(args) };
    case "tomap":
    case "merge":
      return mapOf(commonElement(args));
    case "zipmap":
      return mapOf(elementOf(second));
    default:
      return RESULTS.get(name) ?? ANY;
  }
}

function membersOf(type: HclType): readonly HclType[] {
  if ("element" in type) return [type.element];
  if (type.kind === "tuple") return type.elements;
  return type.kind === "object" ? type.attributes.map((attribute) => attribute.type) : [ANY];
}

export function elementOf(type: HclType): HclType {
  return common(membersOf(type));
}

function commonElement(types: readonly HclType[]): HclType {
  return common(types.flatMap(membersOf));
}

const isSequence = ({ kind }: HclType): boolean => kind === "list" || kind === "set" || kind === "tuple";

function leafOf(type: HclType): HclType {
  return isSequence(type) ? common(membersOf(type).map(leafOf)) : type;
}

/** The most that can be said of a value which has one of these types. */
export function common(types: readonly HclType[]): HclType {
  const [first = ANY] = types;
  const spelling = JSON.stringify(first);
  if (types.every((type) => JSON.stringify(type) === spelling)) return first;
  if (types.every(isSequence)) {
    return { kind: types.some(({ kind }) => kind === "set") ? "set" : "list", element: commonElement(types) };
  }
  return types.every(({ kind }) => kind === "map" || kind === "object") ? mapOf(commonElement(types)) : ANY;
}

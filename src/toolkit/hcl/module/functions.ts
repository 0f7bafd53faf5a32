import {
  BOOL,
  common,
  commonElement,
  elementOf,
  isSequence,
  listOf,
  mapOf,
  membersOf,
  NUMBER,
  STRING,
} from "./common";
import type { HclType } from "./model";
import { ANY } from "./types";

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
  [listOf(mapOf(STRING)), "csvdecode"],
];
const RESULTS = byName(FIXED_RESULTS);

/** What a function returns. `typeOfArguments` is called only where the result depends on them. */
export function resultOf(name: string, typeOfArguments: () => readonly HclType[]): HclType {
  return RESULTS.get(name) ?? DERIVED_RESULTS.get(name)?.(typeOfArguments()) ?? ANY;
}

type Rule = (args: readonly HclType[]) => HclType;

const setOf = (element: HclType): HclType => ({ kind: "set", element });

const RULES: readonly [Rule, string][] = [
  [([first = ANY]) => first, "ephemeralasnull nonsensitive sensitive"],
  [common, "coalesce coalescelist try"],
  [([first = ANY]) => elementOf(first), "element one"],
  [([map = ANY, , ...fallback]) => common([elementOf(map), ...fallback]), "lookup"],
  [([first = ANY]) => listOf(elementOf(first)), "distinct matchkeys reverse slice tolist values"],
  [([first = ANY]) => listOf(listOf(elementOf(first))), "chunklist"],
  [(args) => listOf(commonElement(args)), "concat"],
  [([first = ANY]) => listOf(leafOf(first)), "flatten"],
  [(args) => setOf(commonElement(args)), "setintersection setsubtract setunion toset"],
  // No object, even of objects: an argument may be null, and its attributes are then missing.
  [(args) => mapOf(commonElement(args)), "merge tomap"],
  [([, values = ANY]) => mapOf(elementOf(values)), "zipmap"],
];
const DERIVED_RESULTS = byName(RULES);

function leafOf(type: HclType): HclType {
  return isSequence(type) ? common(membersOf(type).map(leafOf)) : type;
}

function byName<T>(rows: readonly [T, string][]): Map<string, T> {
  return new Map(rows.flatMap(([value, names]) => names.split(/\s+/).map((name) => [name, value])));
}

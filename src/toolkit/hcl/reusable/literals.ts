// The values that a user wants as variables of the module.
import { UserError } from "../../../support/errors";
import { hints } from "../../../support/hints";
import { isObject } from "../../../support/objects";
import { series } from "../../../support/wording";
import { addressOf } from "../export/addresses";
import { hasTags, IDENTIFIER, unescapeTags } from "../language";
import { type Attribute, type Block, type Json, RawNumber } from "../print";
import { parseBare } from "../syntax/parse";
import type { Rewriter } from "../syntax/rewrite";
import { bare, block, literal, nameOf, reference } from "./blocks";
import type { Part } from "./part";
import { asWord, replaceText, rewriteValues, stillHolding } from "./text";

export interface NamedLiteral {
  readonly name: string;
  /** A text or a number, wherever it stands. Or one argument, as in `aws_sqs_queue.orders.delay_seconds`. */
  readonly value: string;
}

const NUMBER = /^(0|[1-9]\d*)(\.\d+)?$/;
const RESERVED = ["source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals"];
const PLACES_NAMED = 3;

interface Place {
  readonly part: Part;
  readonly attribute: Attribute;
  readonly address: string;
}

function placeOf(part: Part, [attribute, [top, ...inner]]: [Attribute, Block[]]): Place {
  const start = top?.type === "locals" ? "local" : top && addressOf(top);
  return { part, attribute, address: [start, ...inner.map(({ type }) => type), attribute.name].join(".") };
}

const refusal = (name: string, message: string, fix?: string): UserError =>
  new UserError("invalid-argument", { message: `${hints().option("variable")} ${name}: ${message}`, fix });

/** Makes a variable of each, whose default is the value. */
export function liftLiterals(parts: readonly Part[], literals: readonly NamedLiteral[]): void {
  // A value that is part of another must not break that one up.
  for (const { name, value } of literals.toSorted((a, b) => b.value.length - a.value.length)) {
    if (!IDENTIFIER.test(name) || RESERVED.includes(name))
      throw refusal(name, "Terraform allows no variable of this name.", "Write one like queue_name.");
    if (parts.some((part) => part.blocks("variable").some((each) => nameOf(each) === name)))
      throw refusal(name, "The module has a variable of this name already.", "Choose another name.");
    const twin = literals.find((other) => other.value === value && other.name !== name);
    if (twin)
      throw refusal(name, `${twin.name} names the same value.`, "Name each one's argument by its address.");

    const all = parts.flatMap((part) => part.expressions().map((each) => placeOf(part, each)));
    const named = all.filter(({ address }) => address === value);
    const { places, json } = named.length > 0 ? liftArguments(name, named) : liftValue(name, value, all);
    const addresses = [...new Set(places.map(({ address }) => address))];
    const others = addresses.length - PLACES_NAMED;
    const uses = series([...addresses.slice(0, PLACES_NAMED), ...(others > 0 ? [`${others} more`] : [])]);
    const settings = {
      description: literal(`Used in ${uses}.`),
      type: bare(typeOf(json)),
      default: literal(json),
      nullable: literal(false),
    };
    for (const part of new Set(places.map((place) => place.part)))
      part.add(block("variable", [name], settings));
  }
}

interface Lifted {
  readonly places: readonly Place[];
  readonly json: Json;
}

function liftArguments(name: string, places: readonly Place[]): Lifted {
  const [json = null, ...others] = places.map(({ attribute }) => attribute.value.json);
  if (hasTags(JSON.stringify(json)))
    throw refusal(
      name,
      "This argument is computed, so it has no value to be the default.",
      "Name a piece of its text instead.",
    );
  if (others.some((other) => JSON.stringify(other) !== JSON.stringify(json)))
    throw refusal(
      name,
      "Several arguments have this address, with different values.",
      "Name the value instead.",
    );
  for (const { attribute } of places) attribute.value = reference(`var.${name}`);
  return { places, json: unescaped(json) };
}

function liftValue(name: string, value: string, all: readonly Place[]): Lifted {
  const variable = `var.${name}`;
  const number: Rewriter = (node) =>
    node.kind === "number" && node.text === value ? parseBare(variable) : node;
  const where = (change: Rewriter): Place[] =>
    all.filter(({ attribute }) => rewriteValues(attribute, change));
  const asNumber = NUMBER.test(value) ? where(number) : [];
  if (asNumber.length > 0) return { places: asNumber, json: new RawNumber(value) };

  const places = value === "" ? [] : where(replaceText(asWord(value), () => variable));
  if (places.length === 0)
    throw refusal(
      name,
      `No argument holds ${JSON.stringify(value)}, and none has that address.`,
      "Write a value as the HCL has it, or an address like aws_sqs_queue.orders.delay_seconds.",
    );
  for (const part of new Set(all.map((place) => place.part)))
    for (const attribute of stillHolding(part, asWord(value)))
      if (!all.some((place) => place.attribute === attribute) && attribute.value.kind !== "bare")
        part.warnings.push(
          part.problemAt(attribute, `${value} stays here, where Terraform allows no variable.`),
        );
  return { places, json: value };
}

const isRecord = (json: Json): json is Record<string, Json> => isObject(json) && !(json instanceof RawNumber);

function unescaped(json: Json): Json {
  if (typeof json === "string") return unescapeTags(json);
  if (Array.isArray(json)) return json.map(unescaped);
  if (!isRecord(json)) return json;
  return Object.fromEntries(
    Object.entries(json).map(([key, value]) => [unescapeTags(key), unescaped(value)]),
  );
}

function typeOf(json: Json): string {
  if (typeof json === "string") return "string";
  if (typeof json === "boolean") return "bool";
  if (json === null) return "any";
  if (!Array.isArray(json) && !isRecord(json)) return "number";
  const types = [...new Set(Object.values(json).map(typeOf))];
  if (types.length <= 1) return `${Array.isArray(json) ? "list" : "map"}(${types[0] ?? "any"})`;
  if (Array.isArray(json) || !Object.keys(json).every((key) => IDENTIFIER.test(key))) return "any";
  return `object({ ${Object.entries(json)
    .map(([key, value]) => `${key} = ${typeOf(value)}`)
    .join(", ")} })`;
}

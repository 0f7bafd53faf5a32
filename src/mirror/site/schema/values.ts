import * as z from "zod";
import type { Problem } from "../../../support/errors";
import { suggest } from "../../../support/suggest";
import { holdsSecret, leak, quote, refuseAnywhere } from "../../../support/secrets/names";
import { DAY, parseDuration, parseRate, parseSize } from "../../../support/units";

export type Scalar<T> = z.ZodType<T, string>;

/** Refuses the value being read: `reject("is too long", "Shorten it.")`. */
export type Reject = (complaint: string, fix: string) => never;

// Format characters include the zero-width ones that come along when text is pasted.
const INVISIBLE = /(?![\t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/u;
// Emoji and scripts such as Persian are spelt with these.
const JOINER = /(?<=\P{ASCII})[\u200C\u200D](?=\P{ASCII})/gu;

interface ScalarOptions {
  readonly multiline?: boolean;
  /** Keeps the spaces that quotes put at its ends. */
  readonly exact?: boolean;
  /** For a value in which secrets are often written: the refusal of one, with what to write instead. */
  readonly secret?: (text: string) => Problem | undefined;
}

function problemInText(text: string, { multiline, secret }: ScalarOptions): Problem | undefined {
  const refusal = secret?.(text) ?? refuseAnywhere(text);
  if (refusal) return refusal;
  const subject = secret && multiline ? "This" : quote(text);
  if (text.includes("\uFFFD")) {
    return { message: `${subject} holds bytes that are not UTF-8.`, fix: "Save the file as UTF-8." };
  }
  if (INVISIBLE.test(text.replace(JOINER, "")) || (!multiline && /[\t\n]/.test(text))) {
    return { message: `${subject} holds a control or invisible character.`, fix: "Remove it." };
  }
  return undefined;
}

/** A single value. Each arrives as text, whatever YAML would make of it. `title` names its type in the manual. */
export function scalar<T>(
  title: string,
  read: (text: string, reject: Reject) => T,
  options: ScalarOptions = {},
): Scalar<T> {
  return z
    .string()
    .transform((input, context) => {
      const fail = ({ message, fix }: Problem): never => {
        context.issues.push({ code: "custom", input, message, params: { fix } });
        return z.NEVER;
      };
      const text = options.exact ? input.replace(/\n+$/, "") : input.trim();
      const problem = problemInText(text, options);
      if (problem) return fail(problem);
      return read(text, (complaint, fix) => fail({ message: `${quote(text)} ${complaint}.`, fix }));
    })
    .meta({ title });
}

export function matching(
  title: string,
  pattern: RegExp,
  example: string,
  { lowerCase = false } = {},
): Scalar<string> {
  return scalar(title, (text, reject) => {
    const value = lowerCase ? text.toLowerCase() : text;
    return pattern.test(value) ? value : reject(`is not a valid ${title}`, `Write it like ${example}.`);
  });
}

export function oneOf<const T extends string>(noun: string, choices: readonly T[]): Scalar<T> {
  return scalar(
    noun,
    (text, reject) =>
      choices.find((choice) => choice === text.toLowerCase()) ??
      reject(`is not a known ${noun}`, suggest(text, choices)),
  ).meta({ examples: [...choices] });
}

export const flag = scalar("true or false", (text, reject) => {
  if (/^(true|yes|on)$/i.test(text)) return true;
  return /^(false|no|off)$/i.test(text) ? false : reject("is neither true nor false", "Write true or false.");
}).meta({ type: ["boolean", "string"] });

export function integer(min: number, max: number): Scalar<number> {
  return scalar(`${min} to ${max}`, (text, reject) =>
    /^\+?\d+(\.0)?$/.test(text) && Number(text) >= min && Number(text) <= max
      ? Number(text)
      : reject("is not allowed here", `Write a whole number from ${min} to ${max}.`),
  ).meta({ type: ["integer", "string"] });
}

type Quantity = (allows: (value: number) => boolean, fix: string) => Scalar<number>;

/** Returns the fix for a quantity that has two valid readings, such as `6M` for minutes or months. */
function ambiguityFix(
  text: string,
  parse: (text: string) => number | undefined,
  allows: (value: number) => boolean,
): string | undefined {
  const amount = /^([\d.]+)\s*M$/.exec(text)?.[1];
  const asMonths = amount && `${Number(amount) * 30}d`;
  if (asMonths && allows(parse(asMonths) ?? NaN))
    return `Write ${amount}m for minutes, or ${asMonths} for months.`;
  if (/^[1-9]\d{0,2}\.\d\d0(?!\d)/.test(text))
    return "Leave out the point for thousands, or the last 0 for a fraction.";
  return /BPS$/.test(text) ? "End it with bit/s for bits, or B/s for bytes." : undefined;
}

function quantity(noun: string, parse: (text: string) => number | undefined, units: string[]): Quantity {
  return (allows, fix) =>
    scalar(noun, (text, reject) => {
      const value = parse(text);
      const doubt = value === undefined ? undefined : ambiguityFix(text, parse, allows);
      if (doubt) return reject("can be read in two ways", doubt);
      if (value !== undefined) return allows(value) ? value : reject("is not allowed here", fix);
      const examples = (amount: string): string => units.map((unit) => amount + unit).join(" or ");
      return /^\d{1,15}(\.\d{1,15})?$/.test(text)
        ? reject("has no unit", `Add one, as in ${examples(text)}.`)
        : reject(`is not a ${noun}`, `Write a number and a unit, as in ${examples("1.5")}.`);
    });
}

export const duration = quantity("duration", parseDuration, ["m", "h", "d"]);
export const size = quantity("size", parseSize, ["GB", "TB"]);
export const rate = quantity("rate", parseRate, ["Mbit/s", "Gbit/s"]);

/** A duration for which AWS allows only certain numbers of days. */
export function days(choices: readonly number[]): Scalar<number> {
  const examples = choices.map((count) => `${count}d`);
  const fix = `AWS offers only ${examples.join(", ")}.`;
  return duration((seconds) => choices.includes(seconds / DAY), fix).meta({ examples });
}

/** Gives the items of a list that is written as one text. */
type Split = (text: string) => string[];

/** Splits at each separator. Text that holds a login stays whole, since a piece of it could expose a password. */
export function splitAt(separator: RegExp): Split {
  return (text) => {
    if (refuseAnywhere(text) ?? /:.*@/.test(text)) return [text];
    const items = text.split(separator).map((item) => item.trim());
    return items.filter((item, index) => item !== "" || index === 0);
  };
}

/** `apt, yum` is a list, and so are the lines of a block. */
export const splitList = splitAt(/[,\n]/);

/** A list in which order and repeats matter. One text is a single item, unless `split` makes several of it. */
export function sequence<T>(item: Scalar<T>, split: Split = (text) => [text]): z.ZodType<T[]> {
  return z
    .preprocess((input) => (typeof input === "string" ? split(input) : input), z.array(item))
    .meta({ type: ["array", "string"] });
}

/** A list without repeats. A single item needs no brackets. */
export function listOf<T>(item: Scalar<T>): z.ZodType<readonly T[]> {
  return sequence(item, splitList)
    .transform((items) => [...new Set(items)])
    .meta({ type: ["array", "string"] });
}

export type Report = (path: string[], message: string, fix: string) => void;

/**
 * A check across the keys of a mapping, made once all overrides are applied.
 * It runs whenever the keys that it `needs` are valid, so that one mistake does not hide another.
 */
export function rule<T>(needs: (keyof T)[], check: (value: T, report: Report) => void): z.core.$ZodCheck<T> {
  const blocksRule = ({ code, path = [] }: z.core.$ZodRawIssue): boolean =>
    code !== "unrecognized_keys" && (path.length === 0 || needs.some((key) => key === path[0]));
  return z.superRefine<T>(
    (value, context) => {
      check(value, (path, message, fix) => {
        context.addIssue({ code: "custom", path, message, params: { fix, rule: true } });
      });
    },
    { when: ({ issues }) => !issues.some(blocksRule) },
  );
}

const nonEmpty = (value: string, reject: Reject): string =>
  value || reject("is empty", "Give a value, or remove the key.");

export const text = scalar("text", nonEmpty);

/** Where a blueprint or a module is. Some git hosts want a user's name before the @, and others take a token there. */
export const source = scalar("text", nonEmpty, {
  secret: (value) =>
    holdsSecret(/\/\/([^/@]+)@/.exec(value)?.[1] ?? "")
      ? leak("Remove it, and give it to git through a credential helper.")
      : undefined,
});

import * as z from "zod";
import type { Problem } from "../../core/errors";
import { suggest } from "../../core/suggest";
import { holdsPassword, isPlainAscii, PASSWORD_IN_URL, quote } from "../secrets";
import { DAY, parseDuration, parseRate, parseSize } from "../units";

export type Scalar<T> = z.ZodType<T, string>;

/** Turns down the value being read: `reject("is too long", "Shorten it.")`. */
export type Reject = (complaint: string, fix: string) => never;

// Format characters include the zero-width ones that come along when text is pasted.
const INVISIBLE = /(?![\t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/u;
// Emoji and scripts such as Persian are spelt with these.
const JOINER = /(?<=\P{ASCII})[\u200C\u200D](?=\P{ASCII})/gu;

function unfit(text: string, multiline: boolean): Problem | undefined {
  if (holdsPassword(text)) return PASSWORD_IN_URL;
  if (isPlainAscii(text)) return undefined;
  if (text.includes("\uFFFD")) {
    return { message: `${quote(text)} holds bytes that are not UTF-8.`, fix: "Save the file as UTF-8." };
  }
  if (INVISIBLE.test(text.replace(JOINER, "")) || (!multiline && /[\t\n]/.test(text))) {
    return { message: `${quote(text)} holds a control or invisible character.`, fix: "Remove it." };
  }
  return undefined;
}

// Making the schemas is a good part of a short command's time. So they share this, and register() copies none.
const anyText = z.string();

/** A single value. Each arrives as text, whatever YAML would make of it. `title` names its type in the manual. */
export function scalar<T>(
  title: string,
  read: (text: string, reject: Reject) => T,
  { multiline = false } = {},
): Scalar<T> {
  return anyText
    .transform((input, context) => {
      const fail = ({ message, fix }: Problem): never => {
        context.issues.push({ code: "custom", input, message, params: { fix } });
        return z.NEVER;
      };
      const text = input.trim();
      const problem = unfit(text, multiline);
      if (problem) return fail(problem);
      return read(text, (complaint, fix) => fail({ message: `${quote(text)} ${complaint}.`, fix }));
    })
    .register(z.globalRegistry, { title });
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

function quantity(noun: string, parse: (text: string) => number | undefined, units: string[]): Quantity {
  return (allows, fix) =>
    scalar(noun, (text, reject) => {
      const value = parse(text);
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

/** A duration for which AWS has a fixed menu. */
export function days(choices: readonly number[]): Scalar<number> {
  const examples = choices.map((count) => `${count}d`);
  const fix = `AWS offers only ${examples.join(", ")}.`;
  return duration((seconds) => choices.includes(seconds / DAY), fix).meta({ examples });
}

/** `apt, yum` is a list. Text with a colon is no list of names, and cutting it could expose part of a password. */
export function splitList(text: string): string[] {
  return text.includes(":") ? [text] : text.split(",").map((item) => item.trim());
}

/** A list without repeats. A single item needs no brackets. */
export function listOf<T>(item: Scalar<T>): z.ZodType<readonly T[]> {
  return z
    .preprocess((input) => (typeof input === "string" ? splitList(input) : input), z.array(item))
    .transform((items) => [...new Set(items)])
    .meta({ type: ["array", "string"] });
}

export type Report = (path: string[], message: string, fix: string) => void;

/**
 * A check across the keys of a mapping, made once all overrides are applied.
 * It runs whenever the keys that it `needs` are sound, so that one mistake does not hide another.
 */
export function rule<T>(needs: (keyof T)[], check: (value: T, report: Report) => void): z.core.$ZodCheck<T> {
  const spoils = ({ code, path = [] }: z.core.$ZodRawIssue): boolean =>
    code !== "unrecognized_keys" && (path.length === 0 || needs.some((key) => key === path[0]));
  return z.superRefine<T>(
    (value, context) => {
      check(value, (path, message, fix) => {
        context.addIssue({ code: "custom", path, message, params: { fix, rule: true } });
      });
    },
    { when: ({ issues }) => !issues.some(spoils) },
  );
}

export const text = scalar(
  "text",
  (value, reject) => value || reject("is empty", "Give a value, or remove the key."),
);

/** Order and repeats matter in such a list, and a comma is part of the item. */
export function sequence(item: Scalar<string>): z.ZodType<string[]> {
  return z
    .preprocess((input) => (typeof input === "string" ? [input] : input), z.array(item))
    .meta({ type: ["array", "string"] });
}

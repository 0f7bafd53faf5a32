import * as z from "zod";
import { holdsSecret, leak, quote } from "../../../support/secrets/names";
import { hasSecondCommand, shellSyntax, unquotedPart } from "./shell";
import { writtenWords } from "./shell-words";
import { scalar, sequence } from "./values";

const SECRET_IN_COMMAND = leak(
  `Store it in AWS, name it as in env: { TOKEN: { ssm: /mirror/token } }, and have the program read that variable, or write sh -c 'program --token "$TOKEN"'. If it is none, move the command to a script.`,
);
const USE_A_SHELL = "Write sh -c '...', or put it in a script and write ./script.sh.";

/** Mistakes that show at the start of a word. */
const COMMON_MISTAKES: readonly (readonly [RegExp, complaint: string, fix: string])[] = [
  [/^\\ ./, "has a backslash in the middle of a line", "Remove it: YAML has joined these lines already."],
  [/^\.\\/, "has a path with a backslash", "Write it like ./sync.sh."],
  [/^[\u2013\u2014\u2212]\w|^[\u2018\u201c]/, "has a typographic dash or quote", "Type a plain one."],
];

export const command = scalar(
  "command",
  (value, reject) => {
    const words = writtenWords(value);
    if (!words) return reject("has a quote that is never closed", "Close it, or put a backslash before it.");
    if (!words[0]) return reject("is empty", "Name a program, or remove the key.");
    if (/^(-|\w+:\/\/)/.test(words[0]))
      return reject("doesn't start with a program", "Write the program and its arguments as one value.");
    for (const [mistake, complaint, fix] of COMMON_MISTAKES) {
      if (words.some((word) => mistake.test(word))) return reject(complaint, fix);
    }
    const syntax = shellSyntax(value);
    if (syntax !== undefined) {
      const fix = `${USE_A_SHELL} To pass it on as it is, put it in single quotes.`;
      return reject(`holds ${quote(syntax)}, but no shell runs it`, fix);
    }
    return hasSecondCommand(value)
      ? reject("has several lines, but is one command", `${USE_A_SHELL} To continue a line, end it with \\.`)
      : value;
  },
  { multiline: true, secret: (value) => (holdsSecret(value) ? SECRET_IN_COMMAND : undefined) },
);

/** Commands, in order. Text with a comma is refused, since it could be one command or two. */
export const commands: z.ZodType<string[]> = z
  .preprocess((input, context) => {
    if (typeof input === "string" && /,\s/.test(unquotedPart(input))) {
      const params = { fix: "Write a list, with one command in each item." };
      context.issues.push({ code: "custom", input, message: "This may be one command or several.", params });
    }
    return input;
  }, sequence(command))
  .meta({ type: ["array", "string"] });

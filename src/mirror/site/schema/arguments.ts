import type * as z from "zod";
import { isSecretArgument, leak, quote } from "../../../support/secrets/names";
import { unquote, writtenWords } from "./shell-words";
import { scalar, sequence } from "./values";

const OPTION = /^--?[a-z\d]/i;
/** The value of these is itself a command or a rule. */
const SPACED_VALUE = /^(--(rsh|rsync-path|health-cmd)=|-e ?ssh |-f[-+] )[^'"]/;

/** Whether the item is one argument as it stands, such as `--exclude=Old Releases`, and not typed as for a shell. */
function isOneArgument(item: string): boolean {
  if (!OPTION.test(item) || SPACED_VALUE.test(item)) return true;
  if (/^[\w-]+=['"]|[\s,]--?[a-z\d]/i.test(item)) return false;
  return /^--[\w-]+=|^\S+$/.test(item);
}

const item = scalar(
  "text",
  (text, reject): string[] => {
    if (text === "") return reject("is empty", "Give a value, or remove it.");
    if (/^[\u2013\u2014\u2212]/.test(text)) return reject("starts with a typographic dash", "Type -- or -.");
    if (/^--(ex|in)clude[= ].*\{.*,.*\}/.test(text))
      return reject("has braces, which only a shell expands", "Give the option once for each pattern.");
    if (isOneArgument(text)) return [text];
    const words = writtenWords(text.replace(/,\s*(?=--)|,\s+(?=-)/g, " "));
    return words?.map(unquote) ?? reject("has a quote that is never closed", "Close it.");
  },
  { multiline: true },
);

/** The arguments of a program. An item may hold several, as a command line does. `secretFix` says where a secret goes. */
export function argumentList(secretFix: string): z.ZodType<string[]> {
  return sequence(item)
    .transform((items, context) => {
      const words = items.flatMap((each, index) => each.map((word) => ({ word, index })));
      const secret = words.find(({ word }, place) => isSecretArgument(word, words[place - 1]?.word));
      const stray = words.find(
        ({ word }, place) => !OPTION.test(word) && !/^--?[\w-]+$/.test(words[place - 1]?.word ?? ""),
      );
      const culprit = secret ?? stray;
      if (culprit) {
        const { message, fix } = secret
          ? leak(secretFix)
          : {
              message: `${quote(culprit.word)} is neither an option nor the value of one.`,
              fix: "Start it with --. If it is the rest of the argument before it, put that whole argument in quotes.",
            };
        context.issues.push({
          code: "custom",
          input: items,
          path: [culprit.index],
          message,
          params: { fix },
        });
      }
      return words.map(({ word }) => word);
    })
    .meta({ type: ["array", "string"] });
}

import { scalar, sequence, splitAt } from "./values";

/** Not the comma of `[a,b]` or `{a,b}`, nor that of RCS's `*,v`. */
const SEPARATOR = /\n|,(?![^[\]{}]*[\]}]|v(?:[\s,]|$))/;

/** Patterns that rsync would take, and that would match nothing. */
const COMMON_MISTAKES: readonly (readonly [RegExp, complaint: string, fix: string])[] = [
  [/(?<!\\)\{.*,.*\}/, "has braces, which rsync doesn't expand", "Write one pattern for each."],
  [/^--(ex|in)clude/, "is an option", "Write the pattern alone."],
  [/^\.\//, "starts with ./, which matches nothing", "Start it with / for the top of the mirror."],
  [
    /^!/,
    "starts with !, but rsync has no negated patterns",
    'Write "+ PATTERN" before the pattern that would leave it out.',
  ],
  [/^\^|\\\..*\$$/, "is a regular expression", "Write it like *.iso or /pool/debug/."],
  [/^["'\u2018\u201c].*["'\u2019\u201d]$/, "has quotes as part of the pattern", "Remove them."],
];

/** Whether every word has a wildcard or a slash, which the words of `Old Releases/` don't. */
function isSeveral(text: string): boolean {
  const words = text.replace(/^[-+] |\[.*?\]/g, "").split(/[\s,;|\u3001\uff0c\uff1b]+/);
  return words.length > 1 && words.every((word) => /[*?/]/.test(word) && word !== "*");
}

const pattern = scalar("text", (text, reject) => {
  if (text === "") return reject("is empty", "Give a pattern, or remove it.");
  for (const [mistake, complaint, fix] of COMMON_MISTAKES)
    if (mistake.test(text)) return reject(complaint, fix);
  return isSeveral(text)
    ? reject(
        "is several patterns in one",
        "Write one pattern in each list item. To match a space or a comma, write [ ] or [,].",
      )
    : text;
});

/** rsync's patterns, in order. */
export const exclude = sequence(pattern, splitAt(SEPARATOR));

// Wildcards as IAM has them, where `/` and `[` are ordinary. RE2 never backtracks, so many stars can't stall it.
import { RE2JS } from "re2js";

const compiled = new Map<string, RE2JS>();

/** `questionMark` is the regular expression that `?` stands for. */
function test(pattern: string, text: string, questionMark: string): boolean {
  const source = pattern.replace(/[^*?]+|[*?]/g, (part) =>
    part === "*" ? ".*" : part === "?" ? questionMark : RE2JS.quote(part),
  );
  const expression = compiled.get(source) ?? RE2JS.compile(source, RE2JS.DOTALL);
  compiled.set(source, expression);
  return expression.testExact(text);
}

/** Whether the text fits a pattern in which `*` matches any text and `?` any one character. */
export const matches = (pattern: string, text: string): boolean => test(pattern, text, ".");

/** Whether a pattern matches all the texts that another one does. */
export const matchesAllOf = (pattern: string, other: string): boolean => test(pattern, other, "[^*]");

/** Whether the text fits a pattern in which only `*` is special, as in a policy's selectors. */
export const matchesStars = (pattern: string, text: string): boolean => test(pattern, text, "\\?");

/** Whether some text fits both of two patterns in which only `*` is special. */
export function overlap(a: string, b: string): boolean {
  if (!a.includes("*") || !b.includes("*")) return matchesStars(a, b) || matchesStars(b, a);
  // A star of one takes whatever the other has in the middle, so only the ends can disagree.
  const [startA, startB] = [a.slice(0, a.indexOf("*")), b.slice(0, b.indexOf("*"))];
  const [endA, endB] = [a.slice(a.lastIndexOf("*") + 1), b.slice(b.lastIndexOf("*") + 1)];
  return (
    (startA.startsWith(startB) || startB.startsWith(startA)) && (endA.endsWith(endB) || endB.endsWith(endA))
  );
}

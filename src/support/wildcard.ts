// Wildcards as IAM has them, where `/` and `[` are ordinary. RE2 never backtracks, so many stars can't stall it.
import { RE2JS } from "re2js";

/** Of several patterns, one must match. */
type Matcher = (patterns: string | readonly string[], text: string) => boolean;

/** `questionMark` is the regular expression that `?` stands for. Patterns are compiled once. */
function matcher(questionMark: string): Matcher {
  const compiled = new Map<string, RE2JS>();
  const translate = (part: string): string =>
    part === "*" ? ".*" : part === "?" ? questionMark : RE2JS.quote(part);
  return (patterns, text) => {
    const list = [patterns].flat();
    const key = JSON.stringify(list);
    let expression = compiled.get(key);
    if (!expression) {
      const sources = list.map((pattern) => pattern.replace(/[^*?]+|[*?]/g, translate));
      expression = RE2JS.compile(sources.join("|"), RE2JS.DOTALL);
      compiled.set(key, expression);
    }
    return list.length > 0 && expression.testExact(text);
  };
}

/** Whether the text fits a pattern in which `*` matches any text and `?` any one character. */
export const matches = matcher(".");

/** Whether a pattern matches all the texts that another pattern does. */
export const matchesAllOf = matcher("[^*]");

/** Whether the text fits a pattern in which only `*` is special, as in a policy's selectors. */
export const matchesStars = matcher("\\?");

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

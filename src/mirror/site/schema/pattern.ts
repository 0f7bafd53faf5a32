import { RE2JS } from "re2js";
import { type Scalar, scalar } from "./values";

/** A regular expression in Go's dialect. One that Go can't compile, or that lacks its group, crashes the whole worker. */
export function goPattern({ groups = 0 } = {}): Scalar<string> {
  return scalar(
    "regular expression",
    (text, reject) => {
      if (/^\/.+\/[gim]+$/.test(text))
        return reject("has slashes around it", "Remove them. Start it with (?i) to ignore case.");
      let found: number;
      try {
        found = RE2JS.compile(text).groupCount();
      } catch {
        return reject(
          "is not a regular expression that Go accepts",
          "Close every bracket, and use no look-around or back-reference.",
        );
      }
      return found >= groups ? text : reject("has no group", "Put parentheses around the part to take.");
    },
    { exact: true },
  );
}

import { fromGzip } from "../../plan/base64";
import { TOKENS } from "../../../support/secrets/redact";
import { IN_SCRIPTS } from "../../../support/secrets/scripts";
import { isSensitive, type Value } from "../../plan/model";
import { isText, leaves, sourceOf } from "../../plan/values";
import type { Rule } from "../model";

/** Returns the bytes of user data, which may be plain or in base64. */
export function decodeUserData(text: string): Buffer {
  return /^[A-Za-z0-9+/]+={0,2}$/.test(text) && text.length % 4 === 0
    ? Buffer.from(text, "base64")
    : Buffer.from(text);
}

function readable(value: Value): string {
  if (!isText(value)) return sourceOf(value) ?? "";
  const bytes = decodeUserData(value);
  // About the most that the 16 KB of user data can unpack to.
  return (fromGzip(bytes, 2 ** 24) ?? bytes).toString();
}

export const plaintextSecret: Rule = {
  name: "plaintext-secret",
  check({ type }, { get, report }) {
    if (!type.startsWith("aws_")) return;
    const scan = (place: string, value: Value, text: string, shapes = IN_SCRIPTS): void => {
      const found = isSensitive(value)
        ? "a sensitive value"
        : shapes.find(([, shape]) => shape.test(text))?.[0];
      if (found) report(`${place} holds ${found}.`, "Keep it in SSM or Secrets Manager, and pass its name.");
    };
    for (const key of ["user_data", "user_data_base64", "container_definitions"])
      for (const value of get(key)) scan(key, value, readable(value));
    for (const [name, value] of get("environment.variables").flatMap((variables) => leaves(variables)))
      scan(`The environment${name && ` variable ${name}`}`, value, `${name}=${sourceOf(value) ?? ""}`);
    // An object may hold a program, in which `token = read()` is harmless, so only recognizable tokens count.
    if (type === "aws_s3_object")
      for (const value of get("content")) scan("content", null, sourceOf(value) ?? "", TOKENS);
  },
};

// cdktf's text and number tokens, and an object that was put into a template string.
const TOKEN = /TfToken\[|-1\.888\d+e\+289|\[object Object\]/;

/** Only before a plan, where a user's own text that looks like a token is still escaped. */
export const leftoverToken: Rule = {
  name: "leftover-token",
  check({ values }, { phase, report }) {
    if (phase === "plan") return;
    for (const [path, value] of leaves(values)) {
      const text = typeof value === "number" ? String(value) : (sourceOf(value) ?? "");
      // Tokens are in capitals until a string function gets at them.
      if (TOKEN.test(text) || TOKEN.test(path) || /\$\{tftoken\[token\.|\$\{TFTOKEN\[/.test(text)) {
        report(
          `${path} holds a placeholder that was never resolved.`,
          "Compute with Fn and Op, not with JavaScript, on values that are known only at apply time.",
        );
      }
    }
  },
};

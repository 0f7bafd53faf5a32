import * as z from "zod";
import { isSecretVariable, leak, type Refusal } from "../../../support/secrets/names";
import { secret } from "./secret";
import { matching, rule, scalar } from "./values";

const name = matching("variable name", /^[A-Za-z_]\w*$/, "API_URL");
// The name decides whether the value is a secret, so no message about the value alone quotes it.
const value = scalar("text", (text) => text, { multiline: true, secret: () => undefined });

function mistakeIn(name: string, text: string): Refusal | undefined {
  const reference = `${name}: { ssm: /mirror/${name.toLowerCase()} }`;
  if (/^[{\s]*(resolve:)?(ssm|secrets-?manager)(-secure)?:/i.test(text))
    return {
      message: "This looks like a reference to a secret, but YAML reads it as plain text.",
      fix: `Write ${reference}, with no quotes.`,
    };
  if (isSecretVariable(name, text)) return leak(`Store it in AWS and name it, as in ${reference}.`);
  if (!new RegExp(String.raw`^\$(\{|[A-Z_]{2})\S*$|^\S*\$\{?${name}\b\S*$`).test(text)) return undefined;
  return {
    message: "Variables in a value are not expanded.",
    fix: "Write the value out, or set it in a script.",
  };
}

/** A job's variables, each text or a secret. A blueprint may leave a placeholder for the site to override. */
export const env = z.record(name, z.union([value, secret])).check(
  rule([], (variables, report) => {
    for (const [name, text] of Object.entries(variables)) {
      const mistake = typeof text === "string" ? mistakeIn(name, text) : undefined;
      if (mistake) report([name], mistake.message, mistake.fix);
    }
  }),
);

import { randomUUID } from "node:crypto";
import { Lazy, Token } from "cdktf";
import { literal } from "../base/literal";

/** No id or host name that AWS assigns to us is longer, so sizes measured with stand-ins are upper bounds. */
const STAND_IN_LENGTH = 112;

/**
 * Lets a renderer that knows nothing of Terraform mention values that exist only at apply time.
 * It gets plain words in their place, and `finish` swaps the references in after escaping the rest.
 */
export class StandIns {
  private readonly prefix = `ref${randomUUID().replaceAll("-", "")}`;
  private readonly tokens: string[] = [];

  /** The same values, each token replaced by a word that needs no quoting. */
  for<T extends Record<string, string>>(values: T): T {
    const entries = Object.entries(values).map(([key, value]) => {
      if (!Token.isUnresolved(value)) return [key, value];
      const index = this.tokens.push(value) - 1;
      return [key, this.prefix + String(index).padStart(STAND_IN_LENGTH - this.prefix.length, "0")];
    });
    return Object.fromEntries(entries) as T;
  }

  /** The rendered text as a Terraform string. */
  finish(text: string): string {
    if (!text.includes(this.prefix)) return literal(text);
    const standIn = `(\\$*)${this.prefix}(\\d{${STAND_IN_LENGTH - this.prefix.length}})`;
    // Only the text between stand-ins is escaped, since a random word may itself look like a token.
    const textThenStandIn = new RegExp(`(.*?)(?:${standIn}|$)`, "gs");
    // Resolved here, because cdktf takes an escaped `$${` for the start of an expression and mangles tokens after it.
    return Lazy.stringValue({
      produce: (context) =>
        text.replace(textThenStandIn, (_, before: string, dollars?: string, index?: string) => {
          const reference = index === undefined ? "" : String(context.resolve(this.tokens[Number(index)]));
          return literal(before) + (dollars ? `\${"${dollars}"}` : "") + reference;
        }),
    });
  }
}

import { redact } from "../site/redact";
import { quote } from "../site/secrets";

/** A name from the file, fit for a message. */
export function label(name: string): string {
  return quote(redact(name));
}

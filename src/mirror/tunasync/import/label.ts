import { redact } from "../../../support/secrets/redact";
import { quote } from "../../../support/secrets/names";

/** A name from the file, fit for a message. */
export function label(name: string): string {
  return quote(redact(name));
}

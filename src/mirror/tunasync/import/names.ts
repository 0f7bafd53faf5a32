import { redact } from "../../../support/secrets/redact";
import { checkMirrorNames } from "../../site/checks/names";

function isAllowed(name: string): boolean {
  return checkMirrorNames(new Map([[name, { value: null, at: { file: "" } }]])).length === 0;
}

/** Maps each name to one that the site file allows. A name that is valid already has priority. */
export function adaptNames(names: readonly string[]): Map<string, string> {
  const adapted = new Map<string, string>();
  const taken = new Set<string>();
  const claim = (name: string, candidate: string): boolean => {
    if (!isAllowed(candidate) || taken.has(candidate.toLowerCase())) return false;
    taken.add(candidate.toLowerCase());
    adapted.set(name, candidate);
    return true;
  };
  for (const name of names.filter((each) => !claim(each, each))) {
    const stem =
      redact(name)
        .replace(/[^\w.-]+|\.{2,}/g, "-")
        .slice(0, 56)
        .replace(/^[_.-]+|[_.-]+$/g, "") || "mirror";
    let count = 1;
    while (!claim(name, count === 1 ? stem : `${stem}-${count}`)) count++;
  }
  return adapted;
}

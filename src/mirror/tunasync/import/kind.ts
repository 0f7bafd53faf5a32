import { DEFINITIONS, type Kind, KINDS } from "../../kinds";
import { CATALOGUE } from "../../kinds/catalogue";
import type { Settings } from "./worker-conf";

/** The kinds that a job's name or program shows, if any. A wrong kind could let the CDN keep a changing file for days. */
export function guessKind(name: string, { provider, command = "" }: Settings): readonly Kind[] | undefined {
  const folded = name.toLowerCase();
  const known = [...CATALOGUE].find(([key]) => key.toLowerCase() === folded)?.[1];
  if (known) return known.kind;
  const words = provider === "command" ? command.split(/\s/).map((word) => word.replace(/.*\//, "")) : [];
  const kind =
    KINDS.find((each) => DEFINITIONS[each].recognizedBy?.names?.includes(folded)) ??
    KINDS.find((each) =>
      DEFINITIONS[each].recognizedBy?.programs?.some((program) => words.includes(program)),
    );
  return kind && [kind];
}

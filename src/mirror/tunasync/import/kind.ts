import { CATALOGUE } from "../../kinds/catalogue";
import type { Kind } from "../../site/model";
import type { Settings } from "./worker-conf";

const OTHER_APT_NAMES = ["debian-ports", "debian-multimedia"];
/** Programs that write one kind of repository only. */
const BY_PROGRAM: readonly (readonly [Kind, RegExp])[] = [
  ["apt", /(^|[\s/])(ftpsync|debmirror|apt-mirror|apt-sync\.py)(\s|$)/],
  ["pypi", /(^|[\s/])(bandersnatch|shadowmire(\.py)?|pypi\.sh)(\s|$)/],
  ["conda", /(^|[\s/])(conda-mirror|anaconda\.py)(\s|$)/],
  ["rustup", /(^|[\s/])(rustup-mirror|rustup\.sh)(\s|$)/],
];

/** A wrong kind could let the CDN keep a changing file for days, so doubt leaves the default. */
export function guessKind(name: string, { provider, command = "" }: Settings): readonly Kind[] | undefined {
  const folded = name.toLowerCase();
  const known = [...CATALOGUE].find(([key]) => key.toLowerCase() === folded)?.[1];
  if (known) return known.kind;
  if (OTHER_APT_NAMES.includes(folded)) return ["apt"];
  const kind = BY_PROGRAM.find(([, pattern]) => provider === "command" && pattern.test(command))?.[0];
  return kind && [kind];
}

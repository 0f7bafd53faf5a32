import type { Problem } from "../../support/errors";
import { NAME, NAME_RULE } from "./schema/site";
import { quote } from "../../support/secrets/names";
import { type Entries, keyPosition } from "./tree";

/** Top-level paths of the portal. The health check's starts with `_`, which no mirror's name can. */
// prettier-ignore
export const RESERVED_PATHS = [
  "static", "help", "news", "status", "assets", "zh",
  "index.html", "404.html", "mirrorz.json", "feed.xml", "robots.txt", "favicon.ico",
];

const MIRROR_NAME = /^(?!.*\.\.)[a-z0-9]([\w.-]{0,62}[a-z0-9])?$/i;
export const MIRROR_NAME_RULE =
  "up to 64 letters, digits, dots, hyphens and underscores, with a letter or digit at each end";

export function checkMirrorNames(mirrors: Entries): Problem[] {
  const seen = new Map<string, string>();
  return [...mirrors].flatMap(([name, tree]) => {
    const at = keyPosition(tree);
    const folded = name.toLowerCase();
    const twin = seen.get(folded);
    seen.set(folded, name);
    const subject = `The mirror name ${quote(name)}`;
    if (!MIRROR_NAME.test(name)) {
      return { message: `${subject} is not a safe path segment.`, fix: `Use ${MIRROR_NAME_RULE}.`, at };
    }
    if (RESERVED_PATHS.includes(folded)) {
      return { message: `${subject} is reserved for the portal.`, fix: "Choose another name.", at };
    }
    return twin
      ? { message: `${subject} differs from ${quote(twin)} only by case.`, fix: "Rename one.", at }
      : [];
  });
}

/** The stacks that every stage has. */
export const MIRROR_STACKS = ["state", "network", "storage", "sync", "delivery", "insight"];

export function checkAppNames(apps: Entries): Problem[] {
  return [...apps].flatMap(([name, tree]) => {
    const at = keyPosition(tree);
    const subject = `The app name ${quote(name)}`;
    if (!NAME.test(name)) return { message: `${subject} is not valid.`, fix: `Use ${NAME_RULE}.`, at };
    if (!MIRROR_STACKS.includes(name)) return [];
    return { message: `${subject} is taken by a stack of the mirror.`, fix: "Choose another name.", at };
  });
}

/** Stacks are selected with `<stage>-*`, and that must match no other stage's and no `state-<stage>`. */
export function checkStageNames(stages: Entries): Problem[] {
  return [...stages].flatMap(([name, tree]) => {
    const at = keyPosition(tree);
    const subject = `The stage name ${quote(name)}`;
    if (!NAME.test(name)) return { message: `${subject} is not valid.`, fix: `Use ${NAME_RULE}.`, at };
    if (`${name}-`.startsWith("state-")) {
      return {
        message: `${subject} clashes with the stacks named state-<stage>.`,
        fix: "Choose another name.",
        at,
      };
    }
    const other = [...stages.keys()].find((prefix) => name.startsWith(`${prefix}-`));
    if (other === undefined) return [];
    return {
      message: `${subject} starts with the name of the stage "${other}", so destroying '${other}-*' would destroy both.`,
      fix: `Rename one, for example to "${name.slice(other.length + 1)}-${other}".`,
      at,
    };
  });
}

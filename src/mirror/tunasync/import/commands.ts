import { redact } from "../../../support/secrets/redact";
import { holdsSecret } from "../../../support/secrets/names";
import { shellSyntax } from "../../site/schema/shell";
import { splitWords } from "../../site/schema/shell-words";
import { checkPaths, WORKING_DIRECTORY } from "./arguments";
import type { MirrorDraft } from "./draft";
import { label } from "./label";

const WORD = /(?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+/g;
/** Also after `--config=`, and within the script that `sh -c` is given. */
const PATH_IN_WORD = /(?<=^|[\s=;&|(<>"'])\/[^\s;&|)<>"']+/g;
const SHIP_IT = "Put the file in the site's folder and write ./NAME.";

export function convertCommand(draft: MirrorDraft, command: string, inContainer: boolean): string {
  if (holdsSecret(command)) {
    const fix = "Have the program read it from a variable, and name a secret under env.";
    draft.warn("command", "a password or token is removed from command.", fix);
  }
  const fix = inContainer ? `Check that the image has it. If not: ${SHIP_IT}` : SHIP_IT;
  return withPathsChecked(draft, "command", redact(command), fix);
}

/** A mirror's list replaces the global one, `_extra` adds to either, and tunasync runs the last hook first. */
export function convertHooks(draft: MirrorDraft, key: "exec_on_success" | "exec_on_failure"): string[] {
  const lists = [
    [key, draft.given[key] ?? draft.conf.global.values[key]],
    [`${key}_extra`, draft.given[`${key}_extra`]],
  ] as const;
  const kept = lists.flatMap(([source, hooks = []]) =>
    hooks.flatMap((hook, index) => {
      if (!holdsSecret(hook)) return withPathsChecked(draft, source, hook, SHIP_IT);
      const message = `item ${index + 1} of ${source} holds a password or token, so it is left out.`;
      draft.warn(source, message, "Name a secret under env, and have the hook read that variable.");
      return [];
    }),
  );
  return kept.reverse();
}

function withPathsChecked(draft: MirrorDraft, key: string, command: string, fix: string): string {
  const anchored = command.replace(WORD, (word) => word.replace(/^(["']?)\.\//, `$1${WORKING_DIRECTORY}`));
  if (anchored !== command) {
    draft.warn(
      key,
      `./ in ${key} is now ${WORKING_DIRECTORY}, since ./ would name a file of the site's folder.`,
      fix,
    );
  }
  const paths = (splitWords(command) ?? []).flatMap((word) => word.match(PATH_IN_WORD) ?? []);
  checkPaths(draft, key, paths, fix);
  return withoutShellSyntax(draft, key, anchored);
}

/** tunasync ran no shell either, so quotes keep what the command did. */
function withoutShellSyntax(draft: MirrorDraft, key: string, command: string): string {
  const syntax = shellSyntax(command);
  if (syntax === undefined) return command;
  const message = `${label(syntax)} in ${key} is now in quotes: no shell ran it, so the program got it as it is.`;
  draft.warn(key, message, "If a shell was meant to run it, write sh -c '...'.");
  const quoted = (word: string): string =>
    /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  return (splitWords(command) ?? []).map(quoted).join(" ");
}

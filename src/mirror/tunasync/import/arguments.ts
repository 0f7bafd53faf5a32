import { isSecretArgument, isValueOf } from "../../../support/secrets/names";
import type { MirrorDraft } from "./draft";
import { label } from "./label";

/** In a site file, a relative path means a file of the site's folder. This keeps tunasync's meaning. */
export const WORKING_DIRECTORY = "/proc/self/cwd/";
const ON_EVERY_HOST =
  /^\/(dev\/(null|std(in|out|err))|tmp\/?|(usr\/)?bin\/(env|sh|bash|python3|rsync|timeout|curl|true|false))$/;

/** Removes these flags from `words`, and gives their values in order. */
export function take(words: string[], flags: readonly string[]): string[] {
  const prefixes = flags.map((flag) => (flag.length > 2 ? `${flag}=` : flag));
  const values: string[] = [];
  const given = words.splice(0);
  for (let word = given.shift(); word !== undefined; word = given.shift()) {
    const { length } = prefixes.find((prefix) => word.startsWith(prefix)) ?? "";
    if (flags.includes(word)) values.push(...given.splice(0, 1));
    else if (length > 0) values.push(word.slice(length));
    else words.push(word);
  }
  return values;
}

export function valuesOf(words: readonly string[], flags: readonly string[]): string[] {
  return take([...words], flags);
}

/** Warns about the paths of the old worker among these words. */
export function checkPaths(draft: MirrorDraft, key: string, words: readonly string[], fix: string): void {
  const paths = [...new Set(words)].filter((word) => /^\/[^/]/.test(word) && !ON_EVERY_HOST.test(word));
  if (paths.length === 0) return;
  draft.warn(key, `${key} needs ${paths.map(label).join(", ")}, which a new worker does not have.`, fix);
}

/** Arguments of rsync or docker less those with a secret, each taken out together with its flag. */
export function withoutSecrets(draft: MirrorDraft, key: string, words: readonly string[]): string[] {
  const dropped = new Set<number>();
  words.forEach((word, index) => {
    const before = words[index - 1];
    if (isSecretArgument(word, before)) dropped.add(index).add(isValueOf(word, before) ? index - 1 : index);
  });
  if (dropped.size > 0) {
    draft.warn(
      key,
      `an argument of ${key} holds a password or token, so it is left out.`,
      "Name a secret under env.",
    );
  }
  return words.filter((_, index) => !dropped.has(index));
}

// The names that a block could take. They depend on that block alone, so that a new construct changes no other's.
import { wordsOf } from "../../../support/wording";

const MAX_LENGTH = 48;
/** What cdktf ends the name of a nested construct with. */
const HASH = /_[0-9A-F]{8}$/;
/** Ids that only say "the main thing in here". */
const FILLER = /^(Default|Resource|this)$/;

export const isHashed = (name: string): boolean => HASH.test(name);

/** Whether a name can stay. One hash in forty is all digits, but a top-level construct has none, and a date is none. */
export function isReadable(name: string, construct: readonly string[]): boolean {
  const mayBeHashed = construct.length > 1 || (construct.length === 0 && !/_20\d\d[01]\d[0-3]\d$/.test(name));
  return /^[a-z][a-z\d_]*$/.test(name) && name.length <= MAX_LENGTH && !(mayBeHashed && isHashed(name));
}

const asciiWords = (id: string): string[] => wordsOf(id.normalize("NFKD").replace(/[^ -~]/g, ""));

/** Returns each id's words, without those that an outer id has said: `api/api-role` is `api`, `role`. */
function withoutEchoes(ids: readonly string[]): string[][] {
  const said = new Set<string>();
  return ids
    .map((id) => {
      const words = asciiWords(id).filter((word) => /^\d+$/.test(word) || !said.has(word));
      for (const word of words) said.add(word);
      return words;
    })
    .filter((words) => words.length > 0);
}

/** Joins words, and drops from the middle what doesn't fit: the first say whose it is, and the last what. */
function spell(words: readonly string[], room = MAX_LENGTH): string {
  const kept = /^[a-z]/.test(words[0] ?? "") ? [...words] : ["item", ...words];
  while (kept.length > 2 && kept.join("_").length > room) kept.splice(Math.floor((kept.length - 1) / 2), 1);
  return kept.join("_").slice(0, room).replace(/_$/, "");
}

/** Returns the ids that a name was made from. Locals and remote states record no path, but their names spell it. */
export function idsOf(name: string, construct: readonly string[]): string[] {
  if (!isHashed(name)) return [name];
  return construct.length > 0 ? [...construct] : name.replace(HASH, "").split("_");
}

/** Returns the best name for a path of ids that is free: the path, cut to fit; then other cuts; then numbered. */
export function nameFor(ids: readonly string[], isFree: (name: string) => boolean): string {
  const telling = ids.filter((id) => !FILLER.test(id));
  const parts = withoutEchoes(telling.length > 0 ? telling : ids);
  const [first = [], ...inner] = parts;
  const last = inner.pop() ?? [];
  const tails = [...inner.keys(), inner.length].map((start) => [
    ...first,
    ...inner.slice(start).flat(),
    ...last,
  ]);
  const best = tails.find((words) => words.join("_").length <= MAX_LENGTH) ?? [...first, ...last];
  const cuts = [best, ...inner.map((words) => [...first, ...words, ...last]), ids.flatMap(asciiWords)];
  const found = cuts
    .filter((words) => words.length >= best.length)
    .map((words) => spell(words))
    .find(isFree);
  if (found) return found;
  for (let number = 2; ; number++) {
    const name = `${spell(best, MAX_LENGTH - `_${number}`.length)}_${number}`;
    if (isFree(name)) return name;
  }
}

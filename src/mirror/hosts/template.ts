import { readFileSync } from "node:fs";
import Mustache from "mustache";
import { packagePath } from "../../support/package";
import { nginxWord, plainWord, shellWord } from "./quote";

const QUOTERS: readonly (readonly [suffix: string, quote: (text: string) => string])[] = [
  [".sh", shellWord],
  ["nginx.conf", nginxWord],
];

/** Mustache prints nothing for a missing value, which would show only when a host boots. */
class StrictContext extends Mustache.Context {
  override push(view: unknown): StrictContext {
    return new StrictContext(view, this);
  }

  override lookup(name: string): unknown {
    const value: unknown = super.lookup(name);
    if (value === undefined || value === null) throw new Error(`A template needs a value for "${name}".`);
    return value;
  }
}

function read(name: string): string {
  return readFileSync(packagePath("userdata", `${name}.mustache`), "utf8");
}

/**
 * Renders `userdata/<name>.mustache` in one pass. `{{value}}` is quoted for the language that the name's suffix
 * shows; `{{{value}}}` is for text that is already in that language.
 */
export function render(name: string, view: object): string {
  const quote = QUOTERS.find(([suffix]) => name.endsWith(suffix))?.[1] ?? plainWord;
  return Mustache.render(read(name), new StrictContext(view), read, {
    escape: (value: string | number) => quote(String(value)),
  });
}

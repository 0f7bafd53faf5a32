import { posix } from "node:path";
import type { Mirror } from "../site/model";

/** The rsync patterns by which a mirror leaves files out, as far as its site tells. */
export function exclusionsOf({ exclude, excludeFile, shipped, rsync }: Mirror): string[] {
  const file = excludeFile === undefined ? "" : (shipped[posix.normalize(excludeFile)] ?? "");
  const words = [...(rsync.override ?? []), ...rsync.options].flatMap(
    (word) => /^(--exclude|--filter)=(.*)/s.exec(word)?.slice(1) ?? word,
  );
  const options = words.filter((_, index) =>
    ["--exclude", "--filter", "-f"].includes(words[index - 1] ?? ""),
  );
  return [...exclude, ...file.split(/\r?\n/).filter((line) => /^[^#;]/.test(line)), ...options]
    .filter((rule) => !/^(\+|include) /.test(rule))
    .map((rule) => rule.replace(/^(-|exclude) /, ""));
}

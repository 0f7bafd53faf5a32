import type { Known } from "./known";

export type Language = "en" | "zh";

/** Where a step's code has this, the page puts the release that the reader picked. */
export const RELEASE = "{release}";

export type Step = Readonly<Record<Language, string>> & { readonly code?: string };

/** One kind of repository in one mirror. Nothing here needs escaping between quotes in a shell. */
export interface Repository {
  /** The mirror's name, fit for a file name or a repository id. */
  readonly id: string;
  /** The mirror's address. Like `base`, it has no slash at its end. */
  readonly top: string;
  /** The repository's address, with the client's own spelling for what the reader does not pick. */
  readonly base: string;
  /** `RELEASE`, or without a picker the client's way to find the machine's own. */
  readonly release: string;
  readonly known: Known;
}

export interface Recipe {
  readonly title: string | Readonly<Record<Language, string>>;
  /** Where the usual sync tool puts the repository. */
  readonly path?: string;
  /** What the client, or the shell, reads as this machine's release and architecture. */
  readonly own?: { readonly release?: string; readonly arch?: string };
  steps(repository: Repository): Step[];
}

/** The shell expands nothing in `lines`, which leaves `$basearch` and the like to the client. */
export function writeFile(path: string, lines: readonly string[]): string {
  return [`sudo tee ${path} <<'END'`, ...lines, "END"].join("\n");
}

export const fromOsRelease = (variable: string): string => `$(. /etc/os-release && echo $${variable})`;

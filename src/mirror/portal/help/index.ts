import type { Kind, Mirror } from "../../site/model";
import * as downloads from "./downloads";
import { knownOf } from "./known";
import * as languages from "./languages";
import { type Language, type Recipe, RELEASE } from "./recipe";
import * as systems from "./systems";

export interface SetUp {
  readonly kind: Kind;
  readonly title: string;
  /** What the picker offers, newest first. Empty when no step has `{release}`. */
  readonly releases: string[];
  /** `text` is plain text. In `code`, `{release}` stands for the picked release. */
  readonly steps: { readonly text: string; readonly code?: string }[];
}

type Described = Pick<Mirror, "name" | "kind" | "path" | "releases">;

const RECIPES: Readonly<Record<Kind, Recipe>> = { ...systems, ...languages, ...downloads };

/** Leaves nothing that a shell, sed, R, XML or a client's own variables would act on. */
function encoded(path: string): string {
  return path.replace(/(\{(?:release|arch)\})|[^\w./+@-]/gu, (text, placeholder?: string) =>
    placeholder ? text : Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}

/** How to use a mirror, for each of its kinds. `url` is the site's, and is copied verbatim: it may be a placeholder. */
export function setUp(mirror: Described, { url, language }: { url: string; language: Language }): SetUp[] {
  const top = `${url.replace(/\/$/, "")}/${encoded(mirror.name)}`;
  const id = mirror.name.replace(/[^\w.-]/g, "_");
  return mirror.kind.map((kind) => {
    const recipe = RECIPES[kind];
    const usual = knownOf(kind, mirror.name);
    // A path of the site's own leads to one repository, whatever the usual layout.
    const known = mirror.path === undefined ? usual : { ...usual, folders: undefined };
    const releases = mirror.releases.length > 0 ? mirror.releases : (known.releases ?? []);
    const release = releases.length > 0 ? RELEASE : (recipe.own?.release ?? "RELEASE");
    const path = (mirror.path === undefined ? (known.path ?? recipe.path ?? "") : encoded(mirror.path))
      .replace(/\/$/, "")
      .replaceAll(RELEASE, () => release)
      .replaceAll("{arch}", () => recipe.own?.arch ?? "ARCH");
    const steps = recipe
      .steps({ id, top, base: path ? `${top}/${path}` : top, release, known })
      .map((step) => ({ text: step[language], code: step.code }));
    return {
      kind,
      title: typeof recipe.title === "string" ? recipe.title : recipe.title[language],
      releases: steps.some(({ code }) => code?.includes(RELEASE)) ? [...releases] : [],
      steps,
    };
  });
}

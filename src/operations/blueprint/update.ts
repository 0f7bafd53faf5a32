import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { decodeText } from "../../support/encoding";
import { placing, type Problem, UserError } from "../../support/errors";
import { rewrite } from "../../support/files";
import { extensionOf, type Fetch, gitAddress, shortName } from "../../mirror/site/blueprint/chain";
import {
  type Change,
  changesBetween,
  type Override,
  overridesKept,
} from "../../mirror/site/blueprint/changes";
import { inherit, type Inherited } from "../../mirror/site/blueprint/inherit";
import { BlueprintPins, type Fetched, pinOf } from "../../mirror/site/blueprint/pins";
import { withRef } from "../../mirror/site/blueprint/ref";
import { readDraft } from "../../mirror/site/layer";
import { resolveSite } from "../../mirror/site/load";
import { readText } from "../../mirror/site/read";
import { formatGit } from "../../support/sources/address";
import { fetchGitSync } from "../../support/sources/git-sync";
import { changedFiles } from "../../support/sources/tree";
import { type BlueprintFile, describeFile } from "./show";
import { type ProjectOptions, siteFileOf, type StageOptions, warn } from "../project";

export interface BlueprintUpdateOptions extends Omit<ProjectOptions, "stage"> {
  /** Another tag, branch or commit, which accepting writes into the site file. */
  readonly ref?: string;
  /** Goes on when a tag has moved, or a commit does not have its pinned hash. */
  readonly allowChanged?: boolean;
}

export interface BlueprintUpdate {
  readonly before: readonly BlueprintFile[];
  readonly after: readonly BlueprintFile[];
  readonly changes: readonly Change[];
  readonly overrides: readonly Override[];
  /** What differs in the repositories, since scripts, plugins and modules are no values of the site. */
  readonly files: readonly string[];
  readonly warnings: readonly Problem[];
}

interface PlannedUpdate extends BlueprintUpdate {
  /** Nothing is left to write. */
  readonly current: boolean;
  /** Writes the pins, and the ref if one was given. Returns the files that it wrote. */
  readonly accept: () => string[];
}

export interface BlueprintUpdateResult extends BlueprintUpdate {
  readonly status: "current" | "updated" | "declined";
  /** The files to commit. */
  readonly written: readonly string[];
}

/** Fetches the blueprints afresh, and pins them if `approve` accepts what changes in the site. */
export async function updateBlueprints(
  options: BlueprintUpdateOptions & StageOptions & { approve(update: BlueprintUpdate): Promise<boolean> },
): Promise<BlueprintUpdateResult> {
  const { current, accept, ...update } = planBlueprintUpdate(options);
  warn(options, update.warnings);
  const status = current ? "current" : (await options.approve(update)) ? "updated" : "declined";
  return { status, ...update, written: status === "updated" ? accept() : [] };
}

/** Resolves the blueprints' refs afresh, and throws unless the site is valid on them. Only the cache is written. */
export function planBlueprintUpdate(options: BlueprintUpdateOptions = {}): PlannedUpdate {
  const file = siteFileOf(options);
  const text = readText(file);
  const extension = extensionOf(readDraft(file, text).root);
  if (!extension)
    throw new UserError("not-found", {
      message: "The site has no blueprint.",
      fix: 'Name one under "extends:".',
      at: { file },
    });
  const { ref, allowChanged = false } = options;
  const bytes = readFileSync(file);
  const edited =
    ref === undefined ? bytes : placing(extension.at, () => withRef(bytes, text, extension, ref));

  const pins = new BlueprintPins(file);
  const fresh: Fetched[] = [];
  const after = inherit(
    // A comment may hold Latin-1.
    readDraft(file, decodeText(edited, file, { fatal: false })),
    recording(fresh, afresh(pins, allowChanged)),
  );
  const warnings = [...resolveSite(after).warnings];
  const old: Fetched[] = [];
  const before = lastAccepted(file, pins, old, warnings);

  const editsSite = !edited.equals(bytes);
  return {
    current: !editsSite && isDeepStrictEqual(fresh.map(pinOf), pins.chain.map(pinOf)),
    before: before.blueprints.map(describeFile),
    after: after.blueprints.map(describeFile),
    changes: changesBetween(before.root, after.root),
    overrides: overridesKept(before, after),
    files: fresh.flatMap((tree, index) =>
      old[index] ? changedFiles(old[index], tree).map((path) => `${shortName(tree)}/${path}`) : [],
    ),
    warnings,
    accept() {
      if (!readFileSync(file).equals(bytes))
        throw new UserError("stale-plan", {
          message: "The file has changed meanwhile.",
          fix: "Run the update again.",
          at: { file },
        });
      if (editsSite) rewrite(file, edited);
      try {
        pins.save(fresh);
      } catch (error) {
        if (editsSite) rewrite(file, bytes);
        throw error;
      }
      return editsSite ? [file, pins.lock.file] : [pins.lock.file];
    },
  };
}

function afresh(pins: BlueprintPins, allowChanged: boolean): Fetch {
  return (address) => {
    const source = formatGit(address);
    const fetched = { ...fetchGitSync(address.url, address.ref), source };
    const pin = allowChanged ? undefined : pins.find(source);
    if (pin?.commit === fetched.commit && pin.hash !== fetched.hash) throw pins.mismatch(pin, fetched.hash);
    if (!pin || !fetched.isTag || pin.commit === fetched.commit) return fetched;
    throw new UserError("not-pinned", {
      message: `The tag of ${source} has moved: it was pinned at ${pin.commit}, and is now ${fetched.commit}.`,
      fix: "Ask the blueprint's owners why. To review it as it is now, pass --allow-changed.",
    });
  };
}

/** The site on its old pins. They are taken in order, whatever the addresses say: the ref may have been edited. */
function lastAccepted(file: string, pins: BlueprintPins, opened: Fetched[], warnings: Problem[]): Inherited {
  const inOrder: Fetch = (address) => {
    const pin = pins.chain[opened.length];
    const old = pin && pin.source !== formatGit(address) ? gitAddress(pin.source) : undefined;
    return pins.open(old ?? address, pin);
  };
  try {
    return inherit(readDraft(file), recording(opened, inOrder));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    if (pins.chain.length > 0) {
      const message = `The changes are from the site file alone, since its old blueprints cannot be read: ${error.problems[0]?.message}`;
      warnings.push({ message });
    }
    return { ...readDraft(file), blueprints: [] };
  }
}

function recording(list: Fetched[], fetch: Fetch): Fetch {
  return (address) => {
    const fetched = fetch(address);
    list.push(fetched);
    return fetched;
  };
}

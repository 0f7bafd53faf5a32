import { stageNames } from "../sections";
import type { Tree } from "../yaml/tree";
import { effectiveStage, masked, type Setting } from "./effective";
import type { Inherited } from "./inherit";

/** A value that is new, gone or different, and the stages in which it is. */
export interface Change {
  readonly key: string;
  readonly before?: Setting;
  readonly after?: Setting;
  readonly stages: readonly string[];
}

/** A value of the site file that overrides its blueprint's. */
export interface Override {
  readonly key: string;
  readonly local: Setting;
  readonly blueprint: Setting;
  /** What the blueprint had, if the update changes that. */
  readonly blueprintBefore?: Setting;
  readonly stages: readonly string[];
}

export function changesBetween(before: Tree, after: Tree): Change[] {
  return acrossStages([...new Set([after, before].flatMap(stageNames))], (stage) => {
    const valuesOf = (root: Tree): Map<string, Setting> =>
      byIdentity(stageNames(root).includes(stage) ? root : undefined, stage);
    const [old, fresh] = [valuesOf(before), valuesOf(after)];
    return [...new Map([...old, ...fresh])].flatMap(([id, { key, origin }]) => {
      const [was, is] = [old.get(id), fresh.get(id)];
      // The defaults of a new mirror or stage are not worth listing.
      if (isSame(was, is) || (origin === "default" && !(was && is))) return [];
      return { key, before: was && masked(was), after: is && masked(is) };
    });
  });
}

export function overridesKept(before: Inherited, after: Inherited): Override[] {
  return acrossStages(stageNames(after.root), (stage) => {
    const [old, fresh] = [byIdentity(before.base, stage), byIdentity(after.base, stage)];
    return [...byIdentity(after.root, stage)].flatMap(([key, local]) => {
      const [was, blueprint] = [old.get(key), fresh.get(key)];
      if (
        key === "name" ||
        local.file !== after.file ||
        blueprint?.origin !== "file" ||
        isSame(local, blueprint)
      )
        return [];
      const blueprintBefore = was && !isSame(was, blueprint) ? masked(was) : undefined;
      return { key, local: masked(local), blueprint: masked(blueprint), blueprintBefore };
    });
  });
}

/** Returns a stage's settings by key. A list item's key is its value, so adding one changes no other. */
function byIdentity(root: Tree | undefined, stage: string): Map<string, Setting> {
  const settings = root ? effectiveStage(root, stage) : [];
  return new Map(
    settings.map((each) => [each.key.replace(/\[\d+\]$/, () => JSON.stringify(each.value)), each]),
  );
}

function isSame(a: Setting | undefined, b: Setting | undefined): boolean {
  return JSON.stringify(a?.value) === JSON.stringify(b?.value);
}

/** Lists what several stages have in common once. */
function acrossStages<T>(
  stages: readonly string[],
  list: (stage: string) => T[],
): (T & { stages: string[] })[] {
  const found = new Map<string, T & { stages: string[] }>();
  for (const stage of stages) {
    for (const item of list(stage)) {
      const id = JSON.stringify(item);
      found.set(id, { ...item, stages: [...(found.get(id)?.stages ?? []), stage] });
    }
  }
  return [...found.values()];
}

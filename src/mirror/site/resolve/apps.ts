import { resolve } from "node:path";
import type { Position, Problem } from "../../../support/errors";
import { suggest } from "../../../support/suggest";
import { checkAppNames } from "../checks/names";
import { quote } from "../../../support/secrets/names";
import { appCalls, stageNames, stagesOfApp } from "../sections";
import { entries, find, folderOf, isList, keyPosition, override, type Tree, without } from "../yaml/tree";

/** An app in one stage. Its values stay trees, since only its module can say what they mean. */
export interface App {
  readonly name: string;
  readonly at: Position;
  readonly source: {
    readonly text: string;
    readonly version?: string;
    readonly at: Position;
    /** Where a relative path starts. */
    readonly base: string;
    /** Where a remote module is pinned. */
    readonly lockFile: string;
  };
  readonly inputs: Tree;
  readonly providers: Tree;
}

/** The apps of each stage, with that stage's overrides applied. */
export function readApps(root: Tree, lockFile: string, problems: Problem[]): Map<string, App[]> {
  const defined = entries(find(root, ["apps"]));
  const stages = stageNames(root);
  const byStage = new Map(stages.map((stage): [string, App[]] => [stage, []]));
  const values = appCalls(root).flatMap((call) => [find(call, ["inputs"]), find(call, ["providers"])]);
  problems.push(...checkAppNames(defined), ...values.flatMap(checkEncoding));

  for (const [name, shared] of defined) {
    const at = keyPosition(shared);
    for (const [stage, own] of stagesOfApp(shared, stages)) {
      const apps = byStage.get(stage);
      const tree = override(without(shared, ["stages"]), own);
      const [source, version] = [find(tree, ["source"]), find(tree, ["version"])];
      if (!apps) {
        const message = `The site has no stage ${quote(stage)}.`;
        problems.push({ message, fix: suggest(stage, stages), at: keyPosition(own) });
      } else if (!source?.value) {
        const fix = 'Name its module, as in "source: ./folder".';
        problems.push({ message: `The app ${quote(name)} has no source.`, fix, at });
      } else {
        const base = resolve(folderOf(source.at));
        apps.push({
          name,
          at,
          source: { text: textOf(source) ?? "", version: textOf(version), at: source.at, base, lockFile },
          inputs: find(tree, ["inputs"]) ?? { value: null, at },
          providers: find(tree, ["providers"]) ?? { value: null, at },
        });
      }
    }
  }
  return byStage;
}

/** Reports bytes that are not UTF-8. The schema does so for other values, but it doesn't look into an app's. */
function checkEncoding(tree: Tree | undefined): Problem[] {
  if (isList(tree)) return tree.value.flatMap(checkEncoding);
  if (!tree || ![textOf(tree), ...entries(tree).keys()].some((text) => text?.includes("\uFFFD")))
    return [...entries(tree).values()].flatMap(checkEncoding);
  return [{ message: "This holds bytes that are not UTF-8.", fix: "Save the file as UTF-8.", at: tree.at }];
}

function textOf(tree: Tree | undefined): string | undefined {
  return typeof tree?.value === "string" ? tree.value.trim() : undefined;
}

import type { Problem } from "../../../support/errors";
import { otherStages } from "../schema/site";
import { quote } from "../../../support/secrets/names";
import { stageNames } from "../sections";
import { find, isList, toData, type Tree } from "../yaml/tree";

/** The names under `otherStages`, each as `site/stage`. */
export function readOtherStages(site: string, root: Tree, problems: Problem[]): string[] {
  const list = find(root, ["otherStages"]);
  if (!list) return [];
  const own = stageNames(root).map((stage) => `${site}/${stage}`);
  const names = (isList(list) ? list.value : [list]).flatMap((item) =>
    (otherStages.safeParse(toData(item)).data ?? []).map((written) => {
      const name = written.includes("/") ? written : `${site}/${written}`;
      if (own.includes(name)) {
        const message = `otherStages: ${quote(written)} is a stage of this file.`;
        problems.push({ message, fix: "Remove it from otherStages, or from stages.", at: item.at });
      }
      return name;
    }),
  );
  return [...new Set(names)];
}

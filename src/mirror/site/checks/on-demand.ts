// What a stage with on-demand mirrors must have, and can't.
import type { Problem } from "../../../support/errors";
import { quote } from "../../../support/secrets/names";
import { partitionOf } from "../../../toolkit/partition";
import { protocolsOf } from "../../on-demand/route";
import { LIMITS } from "../limits";
import type { Settings } from "../model";
import type { MirrorSource } from "../resolve/mirrors";
import { isWrittenOnDemand } from "../resolve/sort";
import { find, keyPosition, type Tree } from "../yaml/tree";

export function checkOnDemand(
  name: string,
  settings: Settings,
  stage: Tree,
  sources: readonly MirrorSource[],
): Problem[] {
  const onDemand = sources.filter((each) => isWrittenOnDemand(each.name, each.tree));
  const [first] = onDemand;
  if (!first) return [];
  const partition = partitionOf(settings);
  if (!partition.functionUrls)
    return onDemand.map((each) => ({
      message: `${quote(each.name)} fetches on demand, which ${partition.name} can't do: it has neither Lambda function URLs nor CloudFront functions.`,
      fix: `Make it a full mirror, or leave it out of the mirrors of the stage ${quote(name)}.`,
      at: keyPosition(each.tree),
    }));

  const problems: Problem[] = [];
  if (settings.access === undefined)
    problems.push({
      message: `The stage ${quote(name)} has the on-demand mirror ${quote(first.name)}, and doesn't say who may use it. Whoever can reach it can fill its bucket, at your expense.`,
      fix: 'To let anyone, add "access: public" to the stage or at the top of the file.',
      at: keyPosition(stage),
    });
  const posting = onDemand.filter(({ mirror }) =>
    protocolsOf({ kinds: mirror?.kind ?? [] }).some(({ posts }) => posts),
  );
  const behaviours =
    onDemand.length + posting.length + sources.filter(({ mirror }) => mirror?.store === "s3").length;
  if (behaviours > LIMITS.behaviours)
    problems.push({
      message: `The mirrors of the stage ${quote(name)} need ${behaviours} of CloudFront's cache behaviours, and ${LIMITS.behaviours} are free.`,
      fix: "Move some to another stage. Each that is on demand or in S3 takes one, and one of kind npm two.",
      at: keyPosition(stage),
    });
  return problems;
}

/** Warns of mirrors whose clients may follow an index's links past them. */
export function kindWarnings(sources: readonly MirrorSource[]): Problem[] {
  return sources
    .filter(({ name, tree }) => isWrittenOnDemand(name, tree) && !find(tree, ["kind"])?.value)
    .map(({ name, tree }) => ({
      message: `${quote(name)} has no kind, so no file is checked and no link is rewritten.`,
      fix: "Name its kind, such as npm or apt. If it holds plain files, write kind: files.",
      at: keyPosition(tree),
    }));
}

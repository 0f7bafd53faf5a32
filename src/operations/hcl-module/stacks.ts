// Which stacks make a module, and what each is called in it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../support/errors";
import { hints } from "../../support/hints";
import { readJson } from "../../support/json";
import { inDependencyOrder } from "../../toolkit/engine/stacks/graph";
import { stacksOfStage } from "../../toolkit/engine/stacks/stages";
import { link } from "../../toolkit/engine/stacks/upstream";
import { blocksOf, property } from "../../toolkit/hcl/json-blocks";
import { freeName } from "../../toolkit/hcl/paths";
import { type ModuleStack, snakeCase } from "../../toolkit/hcl/reusable";
import { STACK_FILE, type SynthesizedStack } from "../../toolkit/terraform/manifest";

/** A stack of a mirror says so in its provider's tags. */
export interface Owner {
  readonly site: string;
  readonly stage: string;
  readonly part: string;
}

export const isStackFolder = (folder: string): boolean => existsSync(join(folder, STACK_FILE));

function ownerOf({ folder }: SynthesizedStack): Owner | undefined {
  const [provider] = blocksOf(readJson(join(folder, STACK_FILE)), "provider", 1).filter(
    ({ labels }) => labels[0] === "aws",
  );
  const [defaults] = provider ? blocksOf(provider.body, "default_tags", 0) : [];
  const tags = defaults && property(defaults.body, "tags");
  const [site, stage, part] = ["site", "stage", "stack"].map((key) => tags?.get(`mirrorform:${key}`)?.string);
  return site && stage && part ? { site, stage, part } : undefined;
}

/** The stacks of the stage, or all, without our state stack: a module's state is its caller's. */
export function choose(
  all: readonly SynthesizedStack[],
  stage: string | undefined,
): { stacks: SynthesizedStack[]; owner?: Owner } {
  const names =
    stage === undefined
      ? undefined
      : stacksOfStage(
          all.map(({ name }) => name),
          stage,
        );
  const chosen = all
    .filter(({ name }) => names?.includes(name) ?? true)
    .map((stack) => ({ stack, owner: ownerOf(stack) }));
  const stages = [...new Set(chosen.flatMap(({ owner }) => owner?.stage ?? []))];
  if (stages.length > 1)
    throw new UserError("invalid-argument", {
      message: `A module is made of one stage, and this app has several: ${stages.join(", ")}.`,
      fix: `Choose one with ${hints().option("stage")}.`,
    });
  const kept = chosen.filter(({ owner }) => owner?.part !== "state");
  if (kept.length === 0)
    throw new UserError("invalid-argument", {
      message: "This stack holds the state of the others, and a module's state is its caller's.",
      fix: "Call mirrorform's modules/state-backend instead.",
    });
  return { stacks: kept.map(({ stack }) => stack), owner: kept.find(({ owner }) => owner)?.owner };
}

export function asParts(stacks: readonly SynthesizedStack[], stage: string | undefined): ModuleStack[] {
  const isInside = (name: string): boolean => stacks.some((stack) => stack.name === name);
  const linked = link(stacks).map((stack) => ({
    ...stack,
    dependencies: stack.dependencies.filter(isInside),
  }));
  const taken = new Set<string>();
  return inDependencyOrder(linked).map(({ name, folder, dependencies, remoteStates }) => {
    const short = stage === undefined ? name : `_${snakeCase(name)}_`.replace(`_${snakeCase(stage)}_`, "_");
    const part = freeName(snakeCase(short === "_" ? name : short), (each) => taken.has(each));
    taken.add(part);
    const reads = remoteStates.flatMap(({ source, from: [read], isCertain }) =>
      isCertain && read ? [[source, read] as const] : [],
    );
    return { name, part, folder, dependencies, reads: new Map(reads) };
  });
}

// Stacks are applied one after the other. `depends_on` between modules would do the same, but it also puts off every
// data source in the later one while the earlier has a change, and what is built from those would be replaced.
// So only resources wait.
import { series } from "../../../support/wording";
import { addressOf, mentions } from "../export/addresses";
import { attributeOf, nestedBlocks } from "../export/items";
import { argumentsIn } from "../export/rewrite";
import type { Block } from "../print";
import { argumentItems, bare, block, literal, mentionedBy } from "./blocks";
import type { Part } from "./part";

/** Makes a part's resources wait for the parts that its stack depends on. */
export function keepOrder(part: Part, parts: readonly Part[]): void {
  const earlier = parts.filter(({ stack }) => part.stack.dependencies.includes(stack.name));
  if (earlier.length === 0) return;
  const uses = usesIn(part);
  const reachedFrom = (starts: readonly string[]): Set<string> => {
    const reached = new Set(starts);
    for (const address of reached) for (const used of uses.get(address) ?? []) reached.add(used);
    return reached;
  };

  // Terraform passes `create_before_destroy` on to all that a resource waits for, and a module may hold such a one.
  const exempt = reachedFrom(
    part
      .blocks()
      .filter((each) => each.type === "module" || createsFirst(each))
      .map(addressOf),
  );
  const waiting = part.blocks("resource").filter((each) => !exempt.has(addressOf(each)));
  const addresses = new Set(waiting.map(addressOf));
  const first = waiting.filter(
    (each) => !uses.get(addressOf(each))?.some((used) => addresses.has(used) && used !== addressOf(each)),
  );

  const unread = earlier.filter(({ stack }) => ![...part.reads.values()].includes(stack.name));
  const lookup = part.blocks("data").find(isLookup);
  if (lookup && unread.length > 0)
    part.warnings.push(
      part.problemWith(
        lookup,
        `Data sources are read at the plan, and don't wait for ${series(unread.map(({ stack }) => stack.name))}.`,
        "If this one looks up what is made there, pass it that as a reference instead.",
      ),
    );
  if (first.length === 0) return;

  const description = literal("What must be there before this part's resources are made.");
  const name = part.declare(block("variable", ["after"], { description, type: bare("any") }));
  part.wired.set(name, `[${earlier.map(({ stack }) => `module.${stack.part}`).join(", ")}]`);
  for (const resource of first) {
    const given = attributeOf(resource, "depends_on");
    if (given) given.value = bare([given.value.json, `var.${name}`].flat());
    else
      resource.body = [
        ...resource.body,
        { kind: "blank" },
        ...argumentItems({ depends_on: bare([`var.${name}`]) }),
      ];
  }
}

const isLookup = ({ labels: [type], body }: Block): boolean =>
  body.length > 0 && type !== "aws_iam_policy_document";

const createsFirst = (resource: Block): boolean =>
  nestedBlocks(resource).some(
    (each) => each.type === "lifecycle" && attributeOf(each, "create_before_destroy")?.value.json === true,
  );

/** What each block and each local value refers to. */
function usesIn(part: Part): Map<string, string[]> {
  return new Map(
    part
      .blocks()
      .flatMap((each): [string, string[]][] =>
        each.type === "locals"
          ? argumentsIn(each).map(([local]) => [`local.${local.name}`, mentions([local])])
          : [[addressOf(each), mentionedBy(each)]],
      ),
  );
}

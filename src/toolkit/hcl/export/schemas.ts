import { UserError } from "../../../support/errors";
import type { JsonNode } from "../../../support/json";
import { didYouMean } from "../../../support/suggest";
import { BUILT_IN, type Outline, type ProviderOutline, type TypedBlock } from "../../terraform/outline";
import { providerOutline, type Requirement } from "../../terraform/schema";
import { blocksOf, type JsonBlock, property } from "../json-blocks";
import { own, type Schemas } from "./grammar";

type Kind = TypedBlock | "provider";

const TYPED: readonly TypedBlock[] = ["resource", "data", "ephemeral", "action"];

/** The provider's local name: the one that the block asks for, or else the first word of its type. */
function providerName(kind: Kind, { labels: [label = ""], body }: JsonBlock): string {
  if (kind === "provider") return label;
  const chosen = property(body, "provider")?.string;
  return chosen === undefined ? label.replace(/_.*/s, "") : (/[\w-]+/.exec(chosen)?.[0] ?? chosen);
}

function providerUses(root: JsonNode): [string, JsonNode][] {
  const uses = (kind: Kind, blocks: JsonBlock[]): [string, JsonNode][] =>
    blocks.map((block) => [providerName(kind, block), block.body]);
  return [
    ...uses("provider", blocksOf(root, "provider", 1)),
    ...TYPED.flatMap((kind) => uses(kind, blocksOf(root, kind, 2))),
    ...blocksOf(root, "check", 1).flatMap(({ body }) => uses("data", blocksOf(body, "data", 2))),
  ];
}

/** Loads the schema of each provider that the stack's own blocks use. */
export async function loadSchemas(
  root: JsonNode,
  folder: string,
  requirements: ReadonlyMap<string, Requirement>,
  signal?: AbortSignal,
): Promise<Schemas> {
  const providers = new Map<string, ProviderOutline>();
  for (const [name, user] of providerUses(root)) {
    if (providers.has(name)) continue;
    const requirement = requirements.get(name) ?? { source: name };
    const isBuiltIn = ["terraform", "terraform.io/builtin/terraform"].includes(requirement.source);
    try {
      providers.set(name, isBuiltIn ? BUILT_IN : await providerOutline(requirement, folder, signal));
    } catch (error) {
      if (!(error instanceof UserError) || signal?.aborted) throw error;
      const [cause] = error.problems;
      throw user.error(
        `The schema of the provider "${name}" can't be read: ${cause?.message}`,
        cause?.fix,
        error.code,
      );
    }
  }
  return {
    outline(kind, block): Outline {
      const name = providerName(kind, block);
      const provider = providers.get(name);
      const [type = ""] = block.labels;
      const types = kind === "provider" ? provider && { [type]: provider.provider } : provider?.[kind];
      const outline = own(types, type);
      if (outline) return outline;
      throw block.body.error(
        `The provider "${name}" has no ${kind} type "${type}".`,
        didYouMean(type, Object.keys(types ?? {})),
      );
    },
  };
}

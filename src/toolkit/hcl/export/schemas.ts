import { join } from "node:path";
import { UserError } from "../../../support/errors";
import { readIfExists } from "../../../support/files";
import type { JsonNode } from "../../../support/json";
import { didYouMean } from "../../../support/suggest";
import { BUILT_IN, type Outline, type ProviderOutline, type TypedBlock } from "../../terraform/outline";
import { LOCK_FILE, providerOutline, type Requirement } from "../../terraform/schema";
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

/** The outlines that one export has loaded, by requirement and lock file. AWS's is several megabytes. */
export type LoadedOutlines = Map<string, ProviderOutline>;

/** Loads the schema of each provider that the stack's own blocks use. */
export async function loadSchemas(
  root: JsonNode,
  folder: string,
  requirements: ReadonlyMap<string, Requirement>,
  loaded: LoadedOutlines,
  signal?: AbortSignal,
): Promise<Schemas> {
  const providers = new Map<string, ProviderOutline>();
  for (const [name, user] of providerUses(root)) {
    if (providers.has(name)) continue;
    const requirement = requirements.get(name) ?? { source: name };
    const isBuiltIn = ["terraform", "terraform.io/builtin/terraform"].includes(requirement.source);
    const key = JSON.stringify([requirement, readIfExists(join(folder, LOCK_FILE))]);
    try {
      const outline = isBuiltIn
        ? BUILT_IN
        : (loaded.get(key) ?? (await providerOutline(requirement, folder, signal)));
      loaded.set(key, outline);
      providers.set(name, outline);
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

import { homedir } from "node:os";
import { UserError } from "../support/errors";
import { defaultSiteFile } from "./project";

export type NameKind = "stages" | "apps" | "mirrors";

/** Every valid name is like this, and no shell reads anything into one. */
const PLAIN = /^\w[\w.-]*$/;

/** Lists names from the file as it is written, so that a mistake elsewhere in it doesn't matter. No code of the project runs. */
export async function namesInSite(kind: NameKind, file = defaultSiteFile()): Promise<string[]> {
  const { readDraft } = await import("../mirror/site/layer");
  const { inheritOffline } = await import("../mirror/site/blueprint/offline");
  const { entries, find } = await import("../mirror/site/yaml/tree");
  try {
    const draft = readDraft(file.replace(/^~(?=\/)/, homedir));
    const { root } = inheritOffline(draft) ?? draft;
    return [...entries(find(root, [kind])).keys()].filter((name) => PLAIN.test(name));
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/** Lists the catalogue's names, each after the comma-separated names typed so far. */
export async function catalogueNames(typed: string): Promise<string[]> {
  const { ON_DEMAND_CATALOGUE } = await import("../mirror/kinds/catalogue");
  const earlier = /^([\w.-]+,)*/.exec(typed)?.[0] ?? "";
  return [...ON_DEMAND_CATALOGUE.keys()].map((name) => earlier + name);
}

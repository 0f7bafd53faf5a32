import { loadModule } from "../aws/apps/module";
import { asRefusal } from "../support/errors";
import type { Site } from "../mirror/site/model";

const REGISTRY = /^registry\.(terraform\.io|opentofu\.org)\//;

/** The sources of the providers that a site's apps use, as `namespace/name` for the public registries. */
export async function providersOfApps(site: Site): Promise<string[]> {
  const sources = new Set<string>();
  for (const app of site.stages.flatMap((stage) => stage.apps)) {
    try {
      const { use } = await loadModule(app);
      for (const { name, source = name } of use.providers) {
        const short = source.toLowerCase().replace(REGISTRY, "");
        sources.add(short.includes("/") ? short : `hashicorp/${short}`);
      }
    } catch (error) {
      // The command inside the sandbox reports it, and may be the one that mends it.
      asRefusal(error);
    }
  }
  return [...sources];
}

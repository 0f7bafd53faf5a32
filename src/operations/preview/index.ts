import { lstatSync } from "node:fs";
import { join } from "node:path";
import { loadSite } from "../../mirror/site/load";
import { siteFileOf, type StageOptions, warn } from "../project";
import { type Preview, type PreviewOptions, stageToPreview, startPreview } from "./preview";

/** Serves the portal and a local tree with nginx, until it is stopped. Also returns the mirrors' names. */
export async function preview(
  options: StageOptions & PreviewOptions,
): Promise<Preview & { mirrors: string[] }> {
  const { root } = options;
  const stage = stageToPreview(loadSite(siteFileOf(options)), options.stage);
  const mirrors = stage.mirrors.map(({ name }) => name);
  const started = await startPreview(stage, options);
  try {
    if (!mirrors.some((name) => lstatSync(join(root, name), { throwIfNoEntry: false })?.isDirectory())) {
      const message = `${JSON.stringify(root)} has no folder named after a mirror of the site.`;
      warn(options, [{ message, fix: "Only those are served, and a link does not count." }]);
    }
    return { ...started, mirrors };
  } catch (error) {
    await started.stop();
    throw error;
  }
}

import { CLI, start, until } from "./run";

/** Runs `mirrorform preview` as a process of its own. `url` ends in a slash. */
export async function previewProcess(site: string, root: string) {
  const preview = start([process.execPath, CLI, "preview", "--site", site, "--root", root, "--json"]);
  await until(() => preview.seen.stdout.endsWith("}\n") || preview.child.exitCode !== null, "the preview");
  const { url } = JSON.parse(preview.seen.stdout || "{}");
  if (!url) throw new Error(preview.seen.stderr);
  return {
    ...preview,
    url,
    stop: (signal: NodeJS.Signals = "SIGTERM") => preview.child.kill(signal) && preview.done,
  };
}

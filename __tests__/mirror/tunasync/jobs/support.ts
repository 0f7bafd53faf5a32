import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { mirror as schema } from "../../../../src/mirror/site/schema/mirror";
import { filesIn, folderWith } from "../../../helpers/folders";
import { installJobs } from "../../../helpers/jobs";
import { stage } from "../../hosts/support";

/** A stage whose only mirror, `a`, has these keys of a site file. */
export function stageWith({ shipped = {}, ...keys }, version = "v0.9.3", resolved = {}) {
  const mirror = { name: "a", shipped, ...schema.parse({ upstream: "rsync://example.org/a/", ...keys }) };
  return stage({ mirrors: [{ ...mirror, ...resolved }], tunasync: { version, sha256: {} } });
}

const STAND_INS = {
  "bin/aws": `#!/bin/sh
cd "$(dirname "$0")/.."; echo "$@" >>aws.calls; cat secret`,
  // Runs a container's command right here, and notes what it was given.
  "bin/docker": `#!/bin/sh
root=$(dirname "$0")/..; echo "$@" >>"$root/docker.calls"
if [ "$1" = --config ]; then cp "$2/config.json" "$root/login"; shift 2; fi
[ "$1" = run ] || exit 0
until [ "\${1##*/}" = sync:1 ]; do shift; done; shift; exec "$@"`,
};

export const numbered = (count, prefix = "", text = "x") =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${prefix}pool/${index}`, text]));

/** A worker with the mirror `a`. Its upstream is the folder `source`, reached at `url`. */
export function worker(
  keys,
  { upstream = {}, source = folderWith(upstream), url = `${source}/`, version = "v0.9.3" } = {},
) {
  const root = folderWith({ ...STAND_INS, secret: "hunter2\n" });
  for (const name of Object.keys(STAND_INS)) chmodSync(join(root, name), 0o755);
  const jobs = installJobs(stageWith(keys, version, { upstream: url }), root);
  return {
    ...jobs,
    root,
    source,
    tree: join(root, "mirrors/a"),
    sync: (options?) => jobs.sync("a", options),
    files: () => Object.keys(filesIn(join(root, "mirrors/a"))),
    read: (name) => readFileSync(join(root, name), "utf8"),
    has: (name) => existsSync(join(root, name)),
  };
}
export const script = (text) => ({ command: "./run", shipped: { run: `#!/bin/sh\n${text}\n` } });

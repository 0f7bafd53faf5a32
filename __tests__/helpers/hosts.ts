import { zipOf } from "../../src/aws/compute/archive";
import { CODE, type Host, MANIFEST, manifestOf } from "../../src/mirror/hosts";
import type { Stage } from "../../src/mirror/site/model";
import { fullMirrors } from "../../src/mirror/site/sorts";
import { deployedMirrors } from "../../src/mirror/tunasync/assignment";
import { sha256 } from "../../src/support/hash";

// What Terraform works out for a host, for the tests that run none.

/** The objects below a host's prefix. */
export function uploaded({ config, code }: Pick<Host, "config" | "code">) {
  const files = { ...config, [CODE]: Buffer.from(zipOf(code)) };
  const checksums = Object.entries(files).map(([name, content]) => [name, sha256(content)]);
  return { ...files, [MANIFEST]: manifestOf(Object.fromEntries(checksums)) };
}

/** The files of a host that has loaded those. */
export const installed = ({ config, code }: Host) => ({ ...config, ...code });

/** The manager's `mirrors.json`. */
export function deployedJson(stage: Stage) {
  const intervals = Object.fromEntries(fullMirrors(stage).map(({ name, every }) => [name, every]));
  return JSON.stringify(deployedMirrors(stage, intervals));
}

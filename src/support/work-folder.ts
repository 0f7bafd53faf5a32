import { resolve } from "node:path";

/** The absolute path of the folder for what mirrorform keeps on this machine about the project in `cwd`. */
export function workFolder(cwd = "."): string {
  return resolve(cwd, process.env.MIRRORFORM_WORK_DIR || ".mirrorform");
}

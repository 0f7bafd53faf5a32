import { execFileSync } from "node:child_process";
import { packagePath } from "../../src/support/package";

/** Builds dist/, which holds the command line, the Lambda functions and the pages' scripts. */
export default function build() {
  execFileSync(process.execPath, [packagePath("scripts/build.mjs")], { stdio: "inherit" });
}

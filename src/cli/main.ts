#!/usr/bin/env node
// An old Node must get this far without a syntax error, so all else is loaded afterwards, from its own file.
import { isOlder, OLDEST_NODE } from "../support/versions";

if (isOlder(process.versions.node, OLDEST_NODE)) {
  console.error(
    `error: mirrorform needs Node ${OLDEST_NODE} or later, and ${process.execPath} is ${process.versions.node}. ` +
      "Install Node 22 from https://nodejs.org/ or with your version manager, and run npm install again.",
  );
  process.exitCode = 1;
} else {
  void import("./run.js");
}

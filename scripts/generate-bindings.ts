// Writes the classes through which the stacks call modules/*. With --check, only says which are stale.
import { packagePath } from "../src/support/package";
import { reportErrors } from "../src/support/report";
import { generateBinding, sharedRuntime } from "../src/toolkit/hcl/bind";
import { readModule } from "../src/toolkit/hcl/module";
import { keepCurrent } from "./generated";

const CLASSES = {
  "alert-topic": "AlertTopic",
  certificate: "Certificate",
  "file-system": "FileSystem",
  network: "Vpc",
  "on-demand": "OnDemand",
  "private-bucket": "PrivateBucket",
  "state-backend": "StateBackend",
};

reportErrors(() => {
  const files = new Map([["src/aws/modules/runtime.ts", sharedRuntime()]]);
  for (const [name, className] of Object.entries(CLASSES)) {
    const module = readModule(packagePath("modules", name));
    const text = generateBinding(module, { className, source: `./modules/${name}`, runtime: "./runtime" });
    files.set(`src/aws/modules/${name}.ts`, text);
  }
  keepCurrent(files);
  return Promise.resolve();
});

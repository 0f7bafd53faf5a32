// Writes the classes through which the stacks call modules/*. With --check, only says which are stale.
import { isDeepStrictEqual } from "node:util";
import { ensureTools } from "../src/sandbox/toolchain/tools";
import { UserError } from "../src/support/errors";
import { packagePath } from "../src/support/package";
import { reportErrors } from "../src/support/report";
import { generateBinding, sharedRuntime } from "../src/toolkit/hcl/bind";
import { openSchemaPins } from "../src/toolkit/hcl/source/schema-pins";
import { readTypedModule } from "../src/toolkit/hcl/source/schemas";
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

const LOCK_FILE = "scripts/bindings.lock.json";

reportErrors(async () => {
  // A check reads only the lock file. Generating takes the types afresh, from the provider that the package pins.
  const check = process.argv.includes("--check");
  if (!check) Object.assign(process.env, await ensureTools(["terraform"]));
  const files = new Map([["src/aws/modules/runtime.ts", sharedRuntime()]]);
  for (const [name, className] of Object.entries(CLASSES)) {
    const out = packagePath("src/aws/modules", `${name}.ts`);
    const lock = openSchemaPins(packagePath(LOCK_FILE), out);
    const options = { out, check, update: !check };
    const { module, pins, schemas } = await readTypedModule(packagePath("modules", name), lock.own, options);
    const problem = schemas.find((schema) => schema.problem)?.problem;
    if (problem) throw new UserError({ message: problem });
    if (check && !isDeepStrictEqual(pins, lock.own))
      throw new UserError({ message: `Stale: ${LOCK_FILE}.`, fix: "Run npm run generate." });
    if (!check) lock.save(pins);
    const text = generateBinding(module, { className, source: `./modules/${name}`, runtime: "./runtime" });
    files.set(`src/aws/modules/${name}.ts`, text);
  }
  keepCurrent(files);
});

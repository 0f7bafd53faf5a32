// Writes mirrorform.api.md, the record of all that the package exports. With --check, only says how it is stale.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Extractor, ExtractorConfig, ExtractorLogLevel } from "@microsoft/api-extractor";
import { createPatch } from "diff";
import { type Problem, UserError } from "../src/support/errors";
import { writeAtomic } from "../src/support/files";
import { packagePath } from "../src/support/package";
import { reportErrors } from "../src/support/report";
import { withScratch } from "../src/support/scratch";

const REPORT = "mirrorform.api.md";

/** Exported types are worked out from these, so they are in the report; but no user needs to name them. */
const INGREDIENTS = new Set([
  ...["settings", "Settings", "mirror", "Frozen", "Scalar", "KINDS"],
  ...["PLANS", "PlanName", "PRICE_LIST", "SOURCES", "Source"],
  ...[
    "EXTENSIONS",
    "runRecordSchema",
    "StacksStatus",
    "MirrorsStatus",
    "RuleOf",
    "RuleContextOf",
    "MutatorOf",
  ],
]);

function extract(scratch: string): string {
  const entry = packagePath("types/src/index.d.ts");
  const compilerOptions = { target: "ES2023", module: "preserve", types: ["node"], skipLibCheck: true };
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: packagePath("package.json"),
    configObject: {
      projectFolder: packagePath(),
      mainEntryPointFilePath: entry,
      newlineKind: "lf",
      compiler: { overrideTsconfig: { compilerOptions, files: [entry] } },
      apiReport: {
        enabled: true,
        reportFolder: scratch,
        reportTempFolder: join(scratch, "draft"),
        includeForgottenExports: true,
      },
      tsdocMetadata: { enabled: false },
      messages: {
        compilerMessageReporting: { default: { logLevel: ExtractorLogLevel.Error } },
        extractorMessageReporting: { "ae-forgotten-export": { logLevel: ExtractorLogLevel.Error } },
      },
    },
  });

  const problems: Problem[] = [];
  Extractor.invoke(config, {
    localBuild: true,
    messageCallback: (message) => {
      message.handled = true;
      if (message.logLevel !== ExtractorLogLevel.Error) return;
      const unexported = /^The symbol "(\w+)" needs to be exported/.exec(message.text)?.[1];
      if (unexported && INGREDIENTS.has(unexported)) return;
      problems.push({
        message: message.formatMessageWithLocation(packagePath()),
        fix: unexported && "Export it from src/index.ts, or mark the member that mentions it @internal.",
      });
    },
  });
  if (problems.length > 0) throw new UserError(problems);
  // Without these notes, a new comment is no change to the API.
  return readFileSync(join(scratch, REPORT), "utf8").replace(/^ *\/\/ (@public.*|\(undocumented\))\n/gm, "");
}

reportErrors(async () => {
  execFileSync(process.execPath, [packagePath("scripts/build-types.mjs")], { stdio: "inherit" });
  const text = await withScratch((scratch) => Promise.resolve(extract(scratch)));
  const file = packagePath(REPORT);
  const committed = existsSync(file) ? readFileSync(file, "utf8") : "";
  if (text === committed) return;
  if (process.argv.includes("--check")) {
    throw new UserError({
      message: `The package's exports have changed:\n${createPatch(REPORT, committed, text)}`,
      fix: "If that is meant, and breaks no user's code, run npm run generate.",
      at: { file: REPORT },
    });
  }
  writeAtomic(file, text);
});

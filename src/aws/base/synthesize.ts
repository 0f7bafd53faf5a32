import { existsSync, statSync } from "node:fs";
import { App } from "cdktf";
import { UserError } from "../../support/errors";
import { refuses } from "../../toolkit/plan/model";
import { reportWarnings } from "../../support/report";
import { withScratch } from "../../support/scratch";
import { describeFinding } from "../../toolkit/plan/findings";
import type { Verdict } from "../../toolkit/policy/validate";
import { AppStack } from "../apps/stack";
import { publish } from "./publish";
import { withoutTokenTraces } from "./token-traces";
import { validateApp } from "./validate";

/**
 * Builds an app and writes the usual `cdktf.out` layout. Nothing is written unless all of it
 * synthesizes and passes its policy, and what Terraform keeps in the stacks' folders stays. Returns the stacks' names.
 */
export function synthesize(
  build: (app: App) => void,
  outdir = process.env.CDKTF_OUTDIR ?? "cdktf.out",
): Promise<string[]> {
  return withScratch(async (scratch) => {
    if (existsSync(outdir) && !statSync(outdir).isDirectory()) {
      throw new UserError("invalid-argument", {
        message: "This is a file.",
        fix: "Name a folder for the output.",
        at: { file: outdir },
      });
    }
    const app = await synthesizeInto(scratch, build);
    const { findings, warnings } = await validateApp(app);
    reportWarnings([...warnings, ...findings.filter((each) => !refuses(each)).map(describeFinding)]);
    if (findings.some(refuses))
      throw new UserError("policy-violation", findings.filter(refuses).map(describeFinding));

    publish(scratch, outdir);
    return Object.keys(app.manifest.stacks);
  });
}

/** What the validators find in an app. Nothing is written. */
export function checkApp(build: (app: App) => void): Promise<Verdict> {
  return withScratch(async (scratch) => validateApp(await synthesizeInto(scratch, build)));
}

async function synthesizeInto(outdir: string, build: (app: App) => void): Promise<App> {
  const app = new App({ outdir, stackTraces: false });
  withoutTokenTraces(() => build(app));
  // Only now do all the stacks exist whose outputs an app may read. A site without apps loads no HCL parser.
  const apps = app.node.findAll().filter((each) => each instanceof AppStack);
  if (apps.length > 0) await (await import("../apps/wire")).wireApps(apps);
  withoutTokenTraces(() => app.synth());
  return app;
}

import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/support/package";
import { byTurns, LARGE_SITE, measure, MIRRORFORM, peakMemory, ratio, runOnce, type Suite } from "./measure";
import { multiplied } from "./sites";

/** Times the commands in a project as `init` makes it, which is how users run them. */
export const synth: Suite = (scratch, inherited) => {
  // Node reads extra certificates at every start, which would raise the floors and flatter each ratio.
  const env = { ...inherited, NODE_EXTRA_CA_CERTS: undefined };
  const node = (script: string) => (): number =>
    runOnce([process.execPath, "-e", script], { cwd: packagePath(), env });
  const synthIn = (cwd: string, complaint?: string) => (): number =>
    runOnce([...MIRRORFORM, "synth"], { cwd, env }, complaint);
  const project = (name: string, site: string): string => newProject(join(scratch, name), site, env);

  const site = readFileSync(LARGE_SITE, "utf8");
  const cwd = project("large", site);
  const { cdktf, large, tenfold } = byTurns(
    {
      cdktf: node("require('cdktf')"),
      large: synthIn(cwd),
      tenfold: synthIn(project("tenfold", multiplied(LARGE_SITE, 10))),
    },
    15,
  );
  const { app } = JSON.parse(readFileSync(join(cwd, "cdktf.json"), "utf8")) as { app: string };
  const megabytes = measure(() => peakMemory(app.split(" "), { cwd, env }));

  const { bare, help, mistake } = byTurns(
    {
      bare: node(""),
      help: () => runOnce([...MIRRORFORM, "--help"], { cwd, env }),
      mistake: synthIn(project("misspelt", site.replace("every:", "evry:")), 'Unknown key "evry"'),
    },
    31,
  );

  return [
    ratio("`synth` of 54 mirrors, against `require('cdktf')`", large, cdktf, 5),
    { name: "Peak memory of its app", value: megabytes, unit: " MB", target: { atMost: 200 } },
    ratio("`synth` of 540 mirrors, against 54", tenfold, large, 3),
    ratio("`--help`, against an empty Node", help, bare),
    ratio("`synth` with a mistake among 54 mirrors, against an empty Node", mistake, bare),
  ];
};

/** What `init` makes, with links in the place of `npm install`. */
function newProject(cwd: string, site: string, env: NodeJS.ProcessEnv): string {
  mkdirSync(join(cwd, "node_modules"), { recursive: true });
  runOnce([...MIRRORFORM, "init"], { cwd, env });
  writeFileSync(join(cwd, "site.yaml"), site);
  symlinkSync(packagePath(), join(cwd, "node_modules/mirrorform"));
  symlinkSync(packagePath("node_modules/tsx"), join(cwd, "node_modules/tsx"));
  return cwd;
}

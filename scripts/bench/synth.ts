import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/support/package";
import { byTurns, LARGE_SITE, measure, MIRRORFORM, peakMemory, ratio, runOnce, type Suite } from "./measure";
import { multiplied } from "./sites";

export const synth: Suite = (scratch, inherited) => {
  // Node reads extra certificates at every start, which would raise the floors and flatter each ratio.
  const env = { ...inherited, NODE_EXTRA_CA_CERTS: undefined };
  const node = (script: string) => (): number =>
    runOnce([process.execPath, "-e", script], { cwd: packagePath(), env });
  const mirrorform =
    (cwd: string, ...args: string[]) =>
    (): number =>
      runOnce([...MIRRORFORM, ...args], { cwd, env });
  const mistake =
    (cwd: string, ...args: string[]) =>
    (): number =>
      runOnce([...MIRRORFORM, ...args], { cwd, env }, 'Unknown key "evry"');

  writeFileSync(join(scratch, "tenfold.yaml"), multiplied(LARGE_SITE, 10));
  const project = newProject(join(scratch, "project"), env);
  cpSync(LARGE_SITE, join(project, "site.yaml"));
  const { cdktf, large, tenfold, throughApp } = byTurns(
    {
      cdktf: node("require('cdktf')"),
      large: mirrorform(scratch, "synth", `--site=${LARGE_SITE}`),
      tenfold: mirrorform(scratch, "synth", "--site=tenfold.yaml", "--out=tenfold"),
      throughApp: mirrorform(project, "synth"),
    },
    15,
  );
  const megabytes = measure(() =>
    peakMemory([...MIRRORFORM, "synth", `--site=${LARGE_SITE}`], { cwd: scratch, env }),
  );

  for (const folder of [project, scratch])
    writeFileSync(join(folder, "site.yaml"), readFileSync(LARGE_SITE, "utf8").replace("every:", "evry:"));
  const { bare, help, alone, inProject } = byTurns(
    {
      bare: node(""),
      help: mirrorform(scratch, "--help"),
      alone: mistake(scratch, "check", "--site=site.yaml"),
      inProject: mistake(project, "synth"),
    },
    101,
  );

  return [
    ratio("`synth` of 54 mirrors, against `require('cdktf')`", large, cdktf, 4),
    { name: "Its peak memory", value: megabytes, unit: " MB", target: { atMost: 200 } },
    ratio("`synth` of 540 mirrors, against 54", tenfold, large, 3),
    ratio("`synth` of 54 through a project's `main.ts`, against `require('cdktf')`", throughApp, cdktf),
    ratio("`--help`, against an empty Node", help, bare, 4),
    ratio("A mistake among 54 mirrors, from `check` with no project, against an empty Node", alone, bare, 4),
    ratio("The same from `synth` in a project", inProject, bare, 4),
  ];
};

/** What `init` makes, with links in the place of `npm install`. */
function newProject(cwd: string, env: NodeJS.ProcessEnv): string {
  mkdirSync(join(cwd, "node_modules"), { recursive: true });
  runOnce([...MIRRORFORM, "init"], { cwd, env });
  symlinkSync(packagePath(), join(cwd, "node_modules/mirrorform"));
  symlinkSync(packagePath("node_modules/tsx"), join(cwd, "node_modules/tsx"));
  return cwd;
}

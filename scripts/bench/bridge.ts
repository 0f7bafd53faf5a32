import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/support/package";
import { CDKTF, LARGE_SITE, measure, MIRRORFORM, peakMemory, ratio, runOnce, type Suite } from "./measure";

export const bridge: Suite = (cwd, env) => {
  const run = (...command: string[]): number => runOnce(command, { cwd, env });
  const afresh = (output: string): void => rmSync(join(cwd, output), { recursive: true, force: true });

  // A module with no required variable, since `cdktf get` fails on any other under Terraform 1.15.
  cpSync(packagePath("__tests__/fixtures/modules/shapes"), join(cwd, "shapes"), { recursive: true });
  const terraformModules = [{ name: "shapes", source: "./shapes" }];
  const project = { language: "typescript", app: "true", projectId: "bench", sendCrashReports: false };
  writeFileSync(join(cwd, "cdktf.json"), JSON.stringify({ ...project, terraformModules }));
  const get = measure(() => (afresh(".gen"), run(...CDKTF, "get")), 3);
  const bind = measure(
    () => (
      afresh("shapes.ts"),
      run(...MIRRORFORM, "hcl", "bind", "./shapes", "--name=Shapes", "--out=shapes.ts")
    ),
  );

  // With it, synth would run its app.
  afresh("cdktf.json");
  run(...MIRRORFORM, "synth", `--site=${LARGE_SITE}`);
  const exporting = [...MIRRORFORM, "hcl", "export", "cdktf.out", "--out=hcl"];
  const seconds = measure(() => (afresh("hcl"), run(...exporting)));
  const megabytes = measure(() => (afresh("hcl"), peakMemory(exporting, { cwd, env })));

  return [
    ratio("`hcl bind`, against `cdktf get`", bind, get, 1 / 3),
    {
      name: "`hcl export` of 54 mirrors, schema cached",
      value: seconds,
      unit: " s",
      target: { atMost: 2 },
    },
    { name: "Its peak memory", value: megabytes, unit: " MB", target: { atMost: 400 } },
  ];
};

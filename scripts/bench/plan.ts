import { deepStrictEqual, notDeepStrictEqual } from "node:assert";
import { closeSync, cpSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseDocument } from "yaml";
import { UserError } from "../../src/support/errors";
import { packagePath } from "../../src/support/package";
import { selectTarget } from "../../src/toolkit/engine/target";
import type { Review } from "../../src/toolkit/review/model";
import { startSandbox } from "../../src/sandbox/sandbox";
import { CDKTF, type Figure, median, MIRRORFORM, ratio, runOnce, type Suite } from "./measure";

const SITE = packagePath("__tests__/fixtures/sites/full.yaml");
const STAGE = ["--stage", "dev"];

/** Edits to one mirror of the dev stage, as paths in the site file and their new values. */
const RESCHEDULE: Edit = [["mirrors", "debian-security", "every"], "6h"];
const ADD: Edit = [
  ["stages", "dev", "mirrors"],
  ["debian-security", "alpine"],
];

type Edit = readonly [path: readonly string[], value: unknown];

/**
 * Deploying takes minutes. With MIRRORFORM_BENCH_DEPLOYED=1, inside a running sandbox, it uses that one
 * and leaves the dev stage in it for the next run.
 */
export const plan: Suite = async (cwd) => {
  writeProject(cwd);
  if (process.env.MIRRORFORM_BENCH_DEPLOYED) return compare(cwd, runningSandbox());

  const sandbox = await startSandbox();
  try {
    return compare(cwd, sandbox.env);
  } finally {
    await sandbox.stop();
  }
};

/** Both programs run the same app, as they would in a user's project. */
function writeProject(cwd: string): void {
  cpSync(SITE, join(cwd, "site.yaml"));
  const settings = JSON.parse(readFileSync(packagePath("cdktf.json"), "utf8")) as object;
  const app = `node --require "${require.resolve("tsx/cjs")}" "${packagePath("main.ts")}"`;
  writeFileSync(join(cwd, "cdktf.json"), JSON.stringify({ ...settings, app }));
}

function runningSandbox(): NodeJS.ProcessEnv {
  const { MIRRORFORM_SANDBOX, AWS_ENDPOINT_URL = "" } = process.env;
  if (MIRRORFORM_SANDBOX && AWS_ENDPOINT_URL.startsWith("http://127.0.0.1:")) return process.env;
  throw new UserError({
    message: "MIRRORFORM_BENCH_DEPLOYED is set outside a sandbox.",
    fix: "Export the environment that mirrorform sandbox prints.",
  });
}

function compare(cwd: string, env: NodeJS.ProcessEnv): Figure[] {
  const run = (...command: string[]): number => runOnce(command, { cwd, env });
  // It fills the caches too.
  run(...MIRRORFORM, "apply", "--yes", ...STAGE);
  const stacks = selectTarget(join(cwd, "cdktf.out"), "dev").stacks.map(({ name }) => name);
  const diffEach = (): number => stacks.reduce((sum, stack) => sum + run(...CDKTF, "diff", stack), 0);
  // The first time, cdktf initializes each stack.
  diffEach();

  const added = afterEdit(ADD, cwd, env);
  const rounds = Array.from({ length: 3 }, () => ({
    ...afterEdit(RESCHEDULE, cwd, env),
    theirs: diffEach(),
  }));
  const middle = (key: "full" | "changed" | "theirs"): number => median(rounds.map((each) => each[key]));
  const rescheduled = { full: middle("full"), changed: middle("changed"), planned: rounds[0]?.planned ?? 0 };

  const against = (edit: string, { changed, full, planned }: Plans): Figure =>
    ratio(
      `\`plan --changed\` after ${edit} (${planned} of ${stacks.length} stacks), against \`plan\``,
      changed,
      full,
      0.5,
    );
  return [
    ratio(
      `\`plan\`, against \`cdktf diff\` on each of ${stacks.length} stacks`,
      middle("full"),
      middle("theirs"),
      0.5,
    ),
    against("a new `every` for one mirror", rescheduled),
    against("adding a mirror", added),
  ];
}

interface Plans {
  readonly full: number;
  readonly changed: number;
  /** How many stacks the latter planned. */
  readonly planned: number;
}

/** Times both plans after the same edit. They must find the same changes. */
function afterEdit([path, value]: Edit, cwd: string, env: NodeJS.ProcessEnv): Plans {
  const site = parseDocument(readFileSync(SITE, "utf8"));
  site.setIn(path, value);
  writeFileSync(join(cwd, "site.yaml"), String(site));

  const time = (...flags: string[]): { seconds: number } & Pick<Review, "stacks"> => {
    const report = join(cwd, "report.json");
    const file = openSync(report, "w");
    const seconds = runOnce([...MIRRORFORM, "plan", "--json", ...STAGE, ...flags], {
      cwd,
      env,
      stdio: ["ignore", file, "pipe"],
    });
    closeSync(file);
    return { seconds, stacks: (JSON.parse(readFileSync(report, "utf8")) as Review).stacks };
  };
  const [full, changed] = [time(), time("--changed")];
  const [all, found] = [full, changed].map(({ stacks }) =>
    stacks.flatMap(({ name, changes }) => changes.map(({ address }) => `${name} ${address}`)),
  );
  notDeepStrictEqual(all, []);
  deepStrictEqual(found, all);
  return { full: full.seconds, changed: changed.seconds, planned: changed.stacks.length };
}

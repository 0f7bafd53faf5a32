import { existsSync, mkdirSync, rmSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import execa from "execa";
import { UserError } from "../../support/errors";
import { type JsonNode, readJson } from "../../support/json";
import { EXECA } from "../../support/processes";
import { MANIFEST_FILE } from "../terraform/manifest";
import { readAnnotations } from "./stacks/annotations";

export interface AppOptions {
  /** The folder that holds `cdktf.json`. */
  readonly cwd: string;
  /** Where the app writes its stacks. */
  readonly outdir: string;
  /** Laid over this process's environment. */
  readonly env?: Readonly<Record<string, string>>;
}

/** Node quotes the line that threw. For a syntax error in TypeScript, that is a line of the minified loader. */
const MINIFIED_EXCERPT = /^.+:\d+\n.{500,}\n[ \t^]*\n/m;

/** Synthesizes a CDKTF app as `cdktf synth` does. What the app and its constructs say goes to standard error. */
export async function runApp({ cwd, outdir, env }: AppOptions): Promise<void> {
  const file = join(cwd, "cdktf.json");
  if (!existsSync(file))
    throw new UserError("not-found", {
      message: `${file} is missing.`,
      fix: "Run this in the folder of a CDKTF app.",
    });
  const settings = readJson(file);
  const command = settings.get("app")?.string;
  if (!command) throw settings.error('There is no "app".', "Set it to the command that runs the app.");

  const out = resolve(cwd, outdir);
  const manifest = join(out, MANIFEST_FILE);
  mkdirSync(out, { recursive: true });
  // Or an app that writes nothing would pass with the stacks of an earlier run.
  rmSync(manifest, { force: true });

  const { failed, all: printed = "" } = await execa(command, {
    ...EXECA,
    cwd,
    shell: true,
    all: true,
    env: { ...environmentOf(settings, cwd), ...env, CDKTF_OUTDIR: out },
    extendEnv: false,
  });
  if (failed) {
    const said = printed.replace(MINIFIED_EXCERPT, "").trim();
    throw new UserError("synth-failed", { message: `The app (${command}) failed:\n${said}` });
  }
  process.stderr.write(printed);
  if (!existsSync(manifest)) {
    throw new UserError("synth-failed", {
      message: `The app (${command}) wrote no stacks to ${out}.`,
      fix: "Let it call app.synth(), and give its App no outdir.",
    });
  }
  reportAnnotations(out);
}

function environmentOf(settings: JsonNode, cwd: string): NodeJS.ProcessEnv {
  // A variable's value is for Terraform alone: an app that read it would write it into its stacks.
  const inherited = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith("TF_VAR_")),
  );
  const context = JSON.parse(settings.get("context")?.raw ?? inherited.CDKTF_CONTEXT_JSON ?? "{}") as object;
  const cdktfRelativeModules = (settings.get("terraformModules")?.items ?? [])
    .filter((module) => /^\.\.?\//.test((module.get("source") ?? module).string ?? ""))
    .map(({ raw }): unknown => JSON.parse(raw));
  return {
    ...inherited,
    PATH: [inherited.PATH, resolve(cwd, "node_modules", ".bin")].filter(Boolean).join(delimiter),
    // Compiling a large provider's bindings can take more than Node's default.
    NODE_OPTIONS: inherited.NODE_OPTIONS || "--max-old-space-size=4096",
    CDKTF_CONTEXT_JSON: JSON.stringify({ ...context, cdktfRelativeModules }),
    CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS: "true",
    SYNTH_HCL_OUTPUT: "false",
  };
}

function reportAnnotations(outdir: string): void {
  const all = readAnnotations(outdir).map(({ level, path, message }) => ({
    level,
    message: `${path}: ${message}`,
  }));
  for (const { level, message } of all) if (level !== "error") console.error(`${level}: ${message}`);
  const errors = all.filter(({ level }) => level === "error").map(({ message }) => ({ message }));
  if (errors.length > 0) throw new UserError("synth-failed", errors);
}

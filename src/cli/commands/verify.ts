import { type Command, InvalidArgumentError, Option } from "commander";
import { UserError } from "../../support/errors";
import type { Io } from "../../toolkit/plan/events";
import type { Verification } from "../../operations/mirror/verify";
import type { Project } from "../../operations/project";
import { printable } from "../../support/wording";
import { inspectCommand, type InspectFlags } from "../inspect";
import { printResult } from "../output";
import { withProgress } from "../progress";
import { openProject } from "../target";
import { paragraphs, table } from "../text";

const MAX_SECONDS = 86_400;

interface Flags extends InspectFlags {
  readonly url?: string;
  readonly timeout?: number;
}

export function register(program: Command): void {
  inspectCommand(program, "verify", "check the deployed portal, status and mirrors as their users meet them")
    .addOption(new Option("--url <url>", "the site (default: the stage's output url)").env("MIRRORFORM_URL"))
    .option("--timeout <seconds>", "the time for all the checks (default: 600)", (text) => {
      if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_SECONDS) return Number(text);
      throw new InvalidArgumentError(`Give whole seconds from 1 to ${MAX_SECONDS}.`);
    })
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  const { siteUrl, verifySite } = await import("../../operations/mirror/verify");
  const { stageOfSite } = await import("../../operations/mirror/stage");
  const project = await openProject(flags);
  const stage = stageOfSite(project, flags.stage);
  const result = await withProgress(flags, async ({ onEvent, signal }) => {
    // A pipeline's variable that was never set arrives empty.
    const url = flags.url?.trim() ? flags.url : await deployedUrl(project, stage.name, { onEvent, signal });
    return verifySite(stage, siteUrl(url), { seconds: flags.timeout, onEvent, signal });
  });
  printResult(flags, result, render(result));
  if (!result.passed) process.exitCode = 1;
}

async function deployedUrl(project: Project, stage: string, io: Io): Promise<string> {
  const { outputs } = await import("../../toolkit/engine/inspect");
  const { withTarget } = await import("../../operations/target");
  const deployed = await withTarget(project, stage, (target) => outputs(target, io), io.signal);
  const url = deployed.outputs[`${stage}-delivery`]?.url;
  if (typeof url === "string") return url;
  throw new UserError({
    message: `${stage}-delivery is not deployed.`,
    fix: "Run mirrorform apply, or give --url.",
  });
}

function render({ stage, url, passed, portal, status, mirrors }: Verification): string {
  const rows = [
    { name: "portal", ...portal },
    { name: "status", ...status },
    ...mirrors.map((mirror) => ({ ...mirror, name: `/${mirror.name}/` })),
  ];
  return paragraphs(
    table([
      ["CHECK", "RESULT", "WHY"],
      ...rows.map(({ name, result, reason = "" }) => [name, result, reason]),
    ]),
    printable(`${stage} at ${url} has ${passed ? "passed" : "failed"}.`),
  );
}

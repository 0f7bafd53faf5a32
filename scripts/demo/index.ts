// `npm start`: deploys the example site to the sandbox, and says what that built.
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import colors from "picocolors";
import { UserError } from "../src/support/errors";
import { packagePath } from "../src/support/package";
import { reportErrors } from "../src/support/report";
import { accountFor } from "../src/sandbox/accounts";
import { runCommand } from "../src/sandbox/command";
import { withoutRealAws, type Environment } from "../src/sandbox/environment";
import { startSandbox } from "../src/sandbox/sandbox";
import { loadSite } from "../src/mirror/site/load";

const STAGE = "dev";
const LINES_SHOWN_ON_FAILURE = 60;
const MILESTONE = /Terraform has been successfully initialized|Plan: \d+ to add|Apply complete/;
// Terraform speaks of a slow resource every ten seconds. Twice a minute is enough.
const RESOURCE_NEWS = /(\S+\.\S+)(?: \(.*\))?: (Creation complete|Still creating.*[14]0s elapsed)/;

function say(text: string): void {
  const seconds = Math.floor(process.uptime());
  const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  console.log(`${colors.dim(clock.padStart(5))}  ${text}`);
}

/** Runs a command and gives the lines that it printed, which are shown only if it fails. */
async function run(
  command: [string, ...string[]],
  env: Environment,
  onLine?: (line: string) => void,
): Promise<string[]> {
  const lines: string[] = [];
  const status = await runCommand(command, {
    env,
    onOutput: (stream) =>
      createInterface(stream).on("line", (line) => {
        lines.push(line);
        onLine?.(stripVTControlCharacters(line));
      }),
  });
  if (status === 0) return lines;
  console.error(lines.slice(-LINES_SHOWN_ON_FAILURE).join("\n"));
  throw new UserError("program-failed", { message: `"${command.join(" ")}" ended with status ${status}.` });
}

/** Deploys the stage with one line for each thing that happens, and names its stacks in order of completion. */
async function deploy(env: Environment): Promise<string[]> {
  const deployed: string[] = [];
  let stack = "";
  const tell = (text: string): void => say(`  ${colors.cyan(stack.padEnd(13))} ${text}`);
  await run(["cdktf", "deploy", `${STAGE}-*`, "--auto-approve"], env, (line) => {
    // cdktf names the stack only on the first line of each piece of output.
    stack = new RegExp(`^(${STAGE}-\\w+) `).exec(line)?.[1] ?? stack;
    const [milestone] = MILESTONE.exec(line) ?? [];
    const [, address, news] = RESOURCE_NEWS.exec(line) ?? [];
    if (milestone) tell(milestone);
    if (milestone === "Apply complete") deployed.push(stack);
    if (news === "Creation complete") tell(`${colors.green("+")} ${address}`);
    else if (news) tell(colors.dim(`waiting for ${address}`));
  });
  return deployed;
}

function terraform(stack: string, args: string[], env: Environment): Promise<string[]> {
  return run(["terraform", `-chdir=cdktf.out/stacks/${stack}`, ...args], env);
}

/** The type of each resource in a stack's state. */
async function resourceTypes(stack: string, env: Environment): Promise<string[]> {
  const addresses = await terraform(stack, ["state", "list"], env);
  const types = addresses.map((address) => address.replace(/^(module\.[^.]+\.)*|\..*/g, ""));
  return types.filter((type) => type !== "data");
}

function summarize(built: Map<string, string[]>, url: string): void {
  console.log(`\n${colors.bold("Built in the sandbox")}`);
  for (const [stack, types] of built) {
    const kinds = [...new Set(types)].map((type) => type.replace(/^aws_/, "")).join(", ");
    const list = kinds.replace(/(.{1,76})(?: |$)/g, "    $1\n").trimEnd();
    console.log(`  ${colors.cyan(stack)}: ${types.length} resources\n${colors.dim(list)}`);
  }
  console.log(`
${colors.bold("The mirror's URL")}: ${url}
  Nothing is served there: the emulator records resources and runs none of them, and it has now stopped.
  The Terraform that was deployed is in cdktf.out/stacks/.

${colors.bold("Next, on real AWS")} (this costs money)
  1. Put your account, region and mirrors in site.yaml, and have terraform and your credentials at hand.
  2. npx mirrorform doctor --stage ${STAGE}
  3. npx mirrorform pin
  4. npx mirrorform apply --stage ${STAGE}

docs/deploying.md has every step, and starts a project of your own.`);
}

async function main(): Promise<void> {
  process.chdir(packagePath());
  process.env.MIRRORFORM_SITE = "site.yaml";
  say(colors.bold("Synthesizing site.yaml into cdktf.out/"));
  const offline = withoutRealAws(process.env);
  await run([process.execPath, "scripts/build.mjs"], offline);
  await run([process.execPath, "dist/src/cli/main.js", "synth"], offline);

  say(colors.bold("Starting the sandbox, a local stand-in for AWS"));
  const sandbox = await startSandbox(accountFor(loadSite("site.yaml"), STAGE));
  try {
    say(colors.bold(`mirrorform bootstrap --stage ${STAGE} --yes`));
    await run(["mirrorform", "bootstrap", "--stage", STAGE, "--yes"], sandbox.env);

    say(colors.bold(`cdktf deploy '${STAGE}-*' --auto-approve`));
    const built = new Map<string, string[]>();
    for (const stack of await deploy(sandbox.env)) built.set(stack, await resourceTypes(stack, sandbox.env));
    const url = await terraform(`${STAGE}-delivery`, ["output", "-raw", "url"], sandbox.env);
    summarize(built, url.join(""));
  } finally {
    await sandbox.stop();
  }
}

reportErrors(main);

import type { Command } from "commander";
import { formatProblem } from "../../support/errors";
import { jsonOption, portOption, siteOption } from "../options";
import { printResult } from "../output";
import { openProject } from "../target";
import { onInterrupt } from "../terminal";

interface Flags {
  readonly port?: number;
  readonly host?: string;
  readonly allowHost?: string[];
  readonly tokenFile?: string;
  readonly site?: string;
  readonly json?: boolean;
}

export function register(program: Command): void {
  program
    .command("serve")
    .description("serve a REST API and a web page to plan, approve and follow runs")
    .addOption(Object.assign(portOption(), { description: "the port (default: any free one)" }))
    .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
    .option("--allow-host <name...>", "other names that clients use, such as a reverse proxy's")
    .option("--token-file <file>", 'a line for each token: "apply TOKEN NAME" or "read TOKEN NAME"')
    .addOption(siteOption())
    .addOption(jsonOption())
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  const { startServer } = await import("../../server");
  const { loadTokens } = await import("../../server/tokens");

  const { host, port, site, allowHost: allowedHosts } = flags;
  const tokens = loadTokens(process.env, flags.tokenFile);
  // The server leaves its folder behind, so it starts only where there is a project.
  await openProject({ site });
  const server = await startServer({ tokens, host, port, site, allowedHosts });
  const { signal } = onInterrupt((text) => console.error(text));
  if (!server.isLoopback) {
    const message = "the server speaks plain HTTP, so tokens cross the network in the clear.";
    console.error(formatProblem({ message, fix: "Put a proxy with TLS in front of it." }, "warning"));
  }

  const url = `${server.url}/`;
  const token = tokens.made;
  const lines = [`Serving at ${url} until Ctrl-C.`];
  if (token)
    lines.push("No token is configured, so this link carries one that may apply:", `${url}#token=${token}`);
  printResult(flags, { url, token }, lines.join("\n"));

  await new Promise((told) => signal.addEventListener("abort", told));
  await server.stop();
}

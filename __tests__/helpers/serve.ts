import { CLI, start, until } from "./run";

/** Runs `mirrorform serve` in a project. `token` is the one that it made, if it did. */
export async function serveIn(cwd: string, { env = process.env, port = "0" } = {}) {
  const server = start([process.execPath, CLI, "serve", "--json", "--port", port], { cwd, env });
  const stop = () => server.child.kill() && server.done;
  try {
    await until(() => server.seen.stdout.endsWith("}\n") || server.child.exitCode !== null, "the server");
    const { url, token } = JSON.parse(server.seen.stdout || "{}");
    if (!url) throw new Error(server.seen.stderr);
    return { ...server, stop, token, url: new URL(url) };
  } catch (error) {
    await stop();
    throw error;
  }
}

import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";

const cleanups = [];
afterEach(() => cleanups.splice(0).forEach((cleanup) => cleanup()));

/** A folder that holds the files, as a host's copy of its prefix would. */
export function download(files) {
  const folder = mkdtempSync(join(tmpdir(), "mirrorform-host-"));
  cleanups.push(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: name === "aws" ? 0o755 : 0o600 });
  }
  return folder;
}

/** Runs Python in the folder, whose `lib/` it can import and whose `aws` it finds first. */
export function python(folder, ...args) {
  const env = { PATH: `${folder}:${process.env.PATH}`, PYTHONPATH: join(folder, "lib") };
  return new Promise((resolve) => {
    execFile("python", ["-B", ...args], { cwd: folder, env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** What a real manager once answered. */
export const recorded = (name) =>
  JSON.parse(readFileSync(join(__dirname, "../../fixtures/tunasync-api", `${name}.json`), "utf8"));

/** `answer("GET /jobs", body)` gives a status and a body. */
export async function serve(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const [route, body] = [`${request.method} ${request.url}`, JSON.parse((await text(request)) || "null")];
    requests.push({ route, body });
    const [status, reply] = answer(route, body);
    response.writeHead(status).end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  cleanups.push(() => server.close());
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}`, requests, close: () => server.close() };
}

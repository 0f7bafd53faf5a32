import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { Sandbox } from "../../src/sandbox/sandbox";

const DENIED = "<ErrorResponse><Error><Code>AccessDenied</Code></Error></ErrorResponse>";

/**
 * Stands before a sandbox, which is one account and lets anyone in. Here the sandbox's own key belongs to
 * another account: it may assume a role and ask who it is, and nothing else. `calls` has every request.
 * `refuses` chooses the refused requests in place of that.
 */
export async function frontDoor(sandbox: Sandbox, refuses?) {
  const calls = [];
  const { port } = new URL(sandbox.url);
  const server = createServer(async (incoming, response) => {
    const { method, headers } = incoming;
    const body = await buffer(incoming);
    const path = incoming.url.replace(/^http:\/\/[^/]+/, "");
    const [, key, service] = /Credential=([^/]+)\/\d+\/[^/]+\/([^/]+)/.exec(headers.authorization) ?? [];
    const form = new URLSearchParams(/urlencoded/.test(headers["content-type"]) ? body.toString() : "");
    const action = form.get("Action") ?? headers["x-amz-target"]?.toString().split(".").pop() ?? method;
    const refused =
      refuses?.({ path }) ??
      (key === sandbox.env.AWS_ACCESS_KEY_ID && !["AssumeRole", "GetCallerIdentity"].includes(action));
    calls.push({ service, action, path, role: form.get("RoleArn"), refused });
    if (refused) return void response.writeHead(403).end(DENIED);

    const host = headers.host.replace(/\d+$/, port);
    request({ host: "127.0.0.1", port, method, path, headers: { ...headers, host } }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
      .on("error", () => response.destroy())
      .end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const endpoints = { AWS_ENDPOINT_URL: url, HTTP_PROXY: url };
  return {
    calls,
    endpoints,
    env: { ...sandbox.env, ...endpoints },
    stop: () => server.close().closeAllConnections(),
  };
}

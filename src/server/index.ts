import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { UserError } from "../support/errors";
import { workFolder } from "../support/work-folder";
import { Checkout } from "./checkout";
import { createApp } from "./app";
import { noToken } from "./guard";
import { LIMITS } from "./limits";
import { errorBody, Refusal } from "./refusal";
import { Runs } from "./runs";
import { Store } from "./store";
import type { Tokens } from "./tokens";

const FLUSH_MS = 2000;
const PRUNE_MS = 60_000;

export interface ServerOptions {
  readonly tokens: Tokens;
  /** Without it, 127.0.0.1. */
  readonly host?: string;
  /** Without it, any free one. */
  readonly port?: number;
  /** Names that clients may use, beside loopback's and `host`. */
  readonly allowedHosts?: readonly string[];
  readonly site?: string;
}

export interface RunningServer {
  readonly url: string;
  readonly isLoopback: boolean;
  /** Aborts if another server takes the folder of runs, as it may while this one is suspended. Stop it then. */
  readonly lost: AbortSignal;
  /** Interrupts the runs once and waits for them. Until then their events still flow. */
  stop(): Promise<void>;
}

/** Serves the project in the working directory. */
export async function startServer(
  options: ServerOptions,
  checkout = new Checkout({ site: options.site }),
): Promise<RunningServer> {
  const { tokens, host = "127.0.0.1", port = 0, allowedHosts = [] } = options;
  const name = isIPv6(host) ? `[${host}]` : host;
  const store = await Store.open(join(workFolder(), "server"));
  try {
    const runs = new Runs(store, checkout);
    const app = createApp({ checkout, runs, store }, tokens, [name, ...allowedHosts]);
    // A broken project is better told here than to the first client.
    await checkout.stages();
    const server = await listen(listenerOf(app.fetch, tokens), host, port);
    const pruning = setInterval(() => runs.prune(), PRUNE_MS);
    const bound = server.address() as AddressInfo;
    return {
      url: `http://${name}:${bound.port}`,
      isLoopback: /^(127\.|::1$)/.test(bound.address),
      lost: store.lost,
      async stop() {
        clearInterval(pruning);
        checkout.close();
        await runs.stop();
        const deadline = setTimeout(() => server.closeAllConnections(), FLUSH_MS);
        await once(server.close(), "close");
        clearTimeout(deadline);
        store.close();
      },
    };
  } catch (error) {
    store.close();
    throw error;
  }
}

/** A request too malformed to reach the app is still asked for its token first. */
function listenerOf(fetch: (request: Request) => unknown, tokens: Tokens): RequestListener {
  return (request, response) => {
    const errorHandler = (): Response => {
      const refusal = tokens.holderOf(request.headers.authorization)
        ? new Refusal(400, "invalid-argument", { message: "The Host header or the path is malformed." })
        : noToken();
      return Response.json(
        { error: errorBody(refusal) },
        { status: refusal.status, headers: { "WWW-Authenticate": "Bearer" } },
      );
    };
    void getRequestListener(fetch, { errorHandler })(request, response);
  };
}

async function listen(listener: RequestListener, host: string, port: number): Promise<Server> {
  // Node would answer a missing Host or an odd Expect itself, ahead of the token's check.
  const server = createServer({ requireHostHeader: false, requestTimeout: 60_000 }, listener);
  server.on("checkExpectation", listener).setTimeout(LIMITS.idleSeconds * 1000);
  server.maxConnections = LIMITS.connections;
  server.keepAliveTimeout = LIMITS.keepAliveSeconds * 1000;
  try {
    await once(server.listen(port, host), "listening");
    return server;
  } catch (error) {
    throw new UserError("invalid-argument", {
      message: `Can't listen on port ${port} of ${host} (${(error as NodeJS.ErrnoException).code}).`,
      fix: "Choose another with --port or --host.",
    });
  }
}

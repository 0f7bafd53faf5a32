import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { UserError } from "../../support/errors";
import { hints } from "../../support/hints";

export const ADDRESS = "127.0.0.1";

/** The wanted port, or with 0 any, if it is free. nginx would retry for seconds before it gave up on one. */
export async function freePort(wanted = 0): Promise<number> {
  const server = createServer().listen(wanted, ADDRESS);
  try {
    await once(server, "listening");
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    throw new UserError("invalid-argument", {
      message: `Port ${wanted} ${isTaken ? "is already in use" : `cannot be used (${(error as Error).message})`}.`,
      fix: `Choose another with ${hints().option("port")}, or leave that out to get a free one.`,
    });
  }
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

/** Distinct ports of 127.0.0.1, for programs that can't pick one themselves and say which. */
export async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

export const freePort = async () => (await freePorts(1))[0];

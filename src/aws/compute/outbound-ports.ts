import type { Ports } from "../base/security-group";

const DEFAULT_PORTS: Record<string, number> = {
  http: 80,
  https: 443,
  rsync: 873,
  ssh: 22,
  git: 9418,
  ftp: 21,
};
// In passive FTP the server picks the port of each transfer.
const PASSIVE_FTP: Ports = [1024, 65535];

/** The TCP ports that fetching from these addresses takes, each once and in order. */
export function outboundPorts(addresses: readonly string[]): Ports[] {
  const ports = new Set(addresses.flatMap(portsOf));
  return [...ports].sort((a, b) => Number([a].flat()[0]) - Number([b].flat()[0]));
}

function portsOf(address: string): Ports[] {
  const url = /^(?:\w+\+)?(?<scheme>\w+):\/\/[^/]*?(?::(?<port>\d+))?(?:\/|$)/.exec(address)?.groups;
  // rsync's own notations: `host::module/` is its daemon, and `host:path/` is ssh.
  const scheme = url?.scheme?.toLowerCase() ?? (address.includes("::") ? "rsync" : "ssh");
  const port = url?.port ? Number(url.port) : (DEFAULT_PORTS[scheme] ?? 443);
  return scheme === "ftp" ? [port, PASSIVE_FTP] : [port];
}

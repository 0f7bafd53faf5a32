import type { Stage } from "../../mirror/site/model";
import type { Ports, SecurityGroup } from "./security-group";
import { fullMirrors } from "../../mirror/site/sorts";

// Every host needs HTTPS, for dnf and AWS's APIs.
const AWS = "https://";
// Sync scripts follow links and redirects to either kind of web address.
const WEB = "http://";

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

/** Lets each role of hosts reach the internet on the ports that its downloads take, and no others. */
export function allowDownloads(
  stage: Stage,
  { server, manager, worker }: Record<"server" | "manager" | "worker", SecurityGroup>,
): void {
  const tunasync = [AWS, stage.tunasync.url ?? AWS];
  const upstreams = fullMirrors(stage).flatMap((mirror) =>
    mirror.command ? [mirror.upstream, WEB] : [mirror.upstream],
  );
  for (const [hosts, addresses, reason] of [
    [server, [AWS], "Packages and AWS APIs"],
    [manager, tunasync, "Packages, AWS APIs and the tunasync release"],
    [worker, [...tunasync, ...upstreams], "Upstreams, packages, AWS APIs and the tunasync release"],
  ] as const) {
    for (const ports of outboundPorts(addresses)) hosts.mayReachInternet(ports, reason);
  }
}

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

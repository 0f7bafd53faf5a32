import { BlockList, isIP } from "node:net";
import type { Change, Value, Values } from "../../plan/model";
import { isHidden } from "../../plan/values";
import { field, items, strings } from "../read";
import { UNKNOWN, words } from "../values";
import type { Widening } from "../model";

const PEERS = [
  "cidr_ipv4",
  "cidr_ipv6",
  "cidr_blocks",
  "ipv6_cidr_blocks",
  "prefix_list_id",
  "prefix_list_ids",
  "referenced_security_group_id",
  "source_security_group_id",
  "security_groups",
];
const PROTOCOLS = new Map([
  ["-1", "all"],
  ["1", "icmp"],
  ["6", "tcp"],
  ["17", "udp"],
]);
const LAST_PORT = 65_535;

interface Rule {
  readonly group: string;
  readonly inbound: boolean;
  readonly protocol: string;
  /** Absent while unknown. */
  readonly ports?: readonly [number, number];
  readonly peer: string;
}

/** Finds the security-group rules that allow what no rule of the same group did before, wherever that one was written. */
export function firewallOf(resources: readonly Change[]): (change: Change) => Widening[] {
  const existing = resources.flatMap(({ type, before }) => rulesOf(type, before));
  const names = new Map(
    resources.flatMap(({ type, address, before }) =>
      type === "aws_security_group" ? [[words(before?.id), address] as const] : [],
    ),
  );
  return ({ type, before, after }) => {
    const own = rulesOf(type, before);
    const isNew = (rule: Rule): boolean =>
      !(rule.group === UNKNOWN ? own : existing.filter(({ group }) => group === rule.group)).some((old) =>
        covers(old, rule),
      );
    return rulesOf(type, after)
      .filter(isNew)
      .map((rule) => ({ text: describe(rule, names), public: rule.inbound && isInternet(rule.peer) }));
  };
}

function rulesOf(type: string, values: Values | null): Rule[] {
  if (!values) return [];
  const group = words(values.security_group_id ?? values.id);
  if (type === "aws_vpc_security_group_ingress_rule") return expand(values, group, true);
  if (type === "aws_vpc_security_group_egress_rule") return expand(values, group, false);
  if (type === "aws_security_group_rule") return expand(values, group, values.type !== "egress");
  if (type !== "aws_security_group" && type !== "aws_default_security_group") return [];
  return ["ingress", "egress"].flatMap((key) =>
    items(values[key]).flatMap((rule) => expand(rule, group, key === "ingress")),
  );
}

function expand(rule: Value, group: string, inbound: boolean): Rule[] {
  const spelled = words(field(rule, "ip_protocol") ?? field(rule, "protocol")).toLowerCase();
  const protocol = PROTOCOLS.get(spelled) ?? spelled;
  const [from, to] = [field(rule, "from_port"), field(rule, "to_port")];
  const range: Rule["ports"] =
    typeof from === "number" && typeof to === "number" && from >= 0 ? [from, to] : [0, LAST_PORT];
  const ports = isHidden(from) || isHidden(to) ? undefined : range;
  const peers = [
    ...PEERS.flatMap((key) => strings(field(rule, key))),
    ...(field(rule, "self") === true ? ["its own group"] : []),
  ];
  return peers.map((peer) => ({ group, inbound, protocol, ports, peer }));
}

function covers(old: Rule, rule: Rule): boolean {
  const hasPorts = old.ports && rule.ports && old.ports[0] <= rule.ports[0] && rule.ports[1] <= old.ports[1];
  const hasTraffic = old.protocol === "all" || (old.protocol === rule.protocol && hasPorts === true);
  return (
    old.inbound === rule.inbound && hasTraffic && (old.peer === rule.peer || contains(old.peer, rule.peer))
  );
}

function parseCidr(text: string): { address: string; bits: number; family: "ipv4" | "ipv6" } | undefined {
  const [, address = "", bits = ""] = /^([\da-f.:]+)\/(\d+)$/i.exec(text) ?? [];
  const version = isIP(address);
  if (version === 0 || Number(bits) > (version === 4 ? 32 : 128)) return undefined;
  return { address, bits: Number(bits), family: version === 4 ? "ipv4" : "ipv6" };
}

function contains(outer: string, inner: string): boolean {
  const [wide, narrow] = [parseCidr(outer), parseCidr(inner)];
  if (!wide || !narrow || wide.family !== narrow.family || wide.bits > narrow.bits) return false;
  const range = new BlockList();
  range.addSubnet(wide.address, wide.bits, wide.family);
  return range.check(narrow.address, narrow.family);
}

/** Two halves of the address space open as much as the whole. */
const isInternet = (peer: string): boolean => (parseCidr(peer)?.bits ?? Infinity) <= 1;

function describe({ inbound, protocol, ports, peer }: Rule, names: ReadonlyMap<string, string>): string {
  const range = ports ? [...new Set(ports)].join("-") : UNKNOWN;
  const traffic =
    protocol === "all" ? "all traffic" : protocol.startsWith("icmp") ? protocol : `${protocol} ${range}`;
  return `allows ${traffic} ${inbound ? "in from" : "out to"} ${names.get(peer) ?? peer}`;
}

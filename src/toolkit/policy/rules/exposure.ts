import type { Resource, Value } from "../../plan/model";
import { get, isText, mayBe } from "../../plan/values";
import { allowsAnyone, documentsOf } from "../documents";
import type { Rule, RuleContext } from "../model";

const BLOCKS = ["block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets"];

/** A new bucket blocks public access, so only what undoes that is a finding. */
export const publicBucket: Rule = {
  name: "public-bucket",
  check(resource, { resources, get: own, report }) {
    if (!resource.type.startsWith("aws_s3_")) return;
    const fix = "Keep the bucket private, and serve it through CloudFront.";
    if (resource.type.endsWith("_public_access_block")) {
      const off = BLOCKS.filter((flag) => !mayBe(own(flag), true));
      if (off.length > 0) report(`Public access is not blocked: ${off.join(", ")}.`, "Set all four to true.");
    }
    const grantees = [...own("acl"), ...own("access_control_policy.grant.grantee.uri")].filter(isText);
    for (const grantee of grantees.filter((each) => /^(public-|authenticated-)|\/global\//.test(each)))
      report(`The ACL ${grantee} is public.`, fix);
    if (documentsOf(resource, resources).some(({ statements }) => statements.some(allowsAnyone)))
      report("The policy lets anyone in.", fix);
  },
};

function ingressOf({ type, values }: Resource): Value[] {
  if (type === "aws_security_group" || type === "aws_default_security_group") return get(values, "ingress");
  const isRule = type === "aws_security_group_rule" && values.type === "ingress";
  return isRule || type === "aws_vpc_security_group_ingress_rule" ? [values] : [];
}

/** Wider than any private range: `0.0.0.0/1` is hardly less open than `/0`. */
const isInternet = (cidr: string): boolean => /\/[0-7]$/.test(cidr) && !cidr.startsWith("fc00:");

function mayBeWeb(rule: Value): boolean {
  const protocol = [...get(rule, "ip_protocol"), ...get(rule, "protocol")];
  const only = (port: string): boolean =>
    mayBe(get(rule, "from_port"), port) && mayBe(get(rule, "to_port"), port);
  return (mayBe(protocol, "tcp") || mayBe(protocol, "6")) && (only("80") || only("443"));
}

/** Reports each rule that admits the internet. With `allowsWeb`, ports 80 and 443 pass. */
export function reportOpenPorts(resource: Resource, report: RuleContext["report"], allowsWeb: boolean): void {
  for (const rule of ingressOf(resource)) {
    const open = ["cidr_ipv4", "cidr_ipv6", "cidr_blocks", "ipv6_cidr_blocks"]
      .flatMap((key) => get(rule, key))
      .filter(isText)
      .filter(isInternet);
    if (open.length === 0 || (allowsWeb && mayBeWeb(rule))) continue;
    const ports = [...new Set([...get(rule, "from_port"), ...get(rule, "to_port")])];
    const range = ports.filter((port) => typeof port !== "object").join("-");
    report(
      `${range ? `Port ${range}` : "It"} is open to ${open.join(" and ")}.`,
      "Admit a security group, a prefix list or a narrower range.",
    );
  }
}

export const openIngress: Rule = {
  name: "open-ingress",
  check: (resource, { report }) => reportOpenPorts(resource, report, true),
};

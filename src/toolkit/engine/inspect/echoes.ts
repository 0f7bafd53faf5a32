/**
 * Many attributes of the AWS provider echo what other resources manage, and go stale in the state as soon as those
 * are applied. These tables say which, so that drift can tell an echo from a change made by hand.
 */

type Fields = Readonly<Record<string, unknown>>;

export interface Echo {
  /** The types that manage the attribute, each with its attribute that names the owner. */
  readonly from: Readonly<Record<string, string>>;
  /** For a list that they share: splits an item into members, and gives the members that one of them accounts for. */
  readonly members?: {
    readonly split: (item: unknown, owner: Fields) => Member[];
    readonly of: (source: Fields) => string[];
  };
}

export interface Member {
  readonly key: string;
  readonly value: unknown;
}

const list = (value: unknown): unknown[] => [value].flat().filter(Boolean);

const whole = (type: string, link: string): Echo => ({ from: { [type]: link } });

/** Returns a list whose items are told apart by the first of `itemKeys` that is set, or are plain strings. */
function keyed(from: Echo["from"], sourceKeys: string[], itemKeys: string[] = []): Echo {
  const pick = (fields: Fields, keys: string[]): unknown[] => keys.flatMap((key) => list(fields[key]));
  const split = (item: unknown): Member[] =>
    list(itemKeys.length > 0 ? pick(item as Fields, itemKeys)[0] : item).map((key) => ({
      key: String(key),
      value: item,
    }));
  return { from, members: { split, of: (source) => pick(source, sourceKeys).map(String) } };
}

const PROTOCOLS: Fields = { all: "-1", 1: "icmp", 6: "tcp", 17: "udp", 58: "icmpv6" };
const PEERS = [
  ...["cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids", "security_groups", "source_security_group_id"],
  ...["cidr_ipv4", "cidr_ipv6", "prefix_list_id", "referenced_security_group_id"],
];

/** Returns one member for each peer, since a group merges the rules that share their ports. */
function permissions(rule: Fields, group: unknown): Member[] {
  const given = String(rule.protocol ?? rule.ip_protocol).toLowerCase();
  const protocol = PROTOCOLS[given] ?? given;
  const [from_port, to_port] = protocol === "-1" ? [0, 0] : [rule.from_port ?? 0, rule.to_port ?? 0];
  return [...PEERS.flatMap((key) => list(rule[key])), ...(rule.self ? [group] : [])].map((peer) => ({
    key: JSON.stringify([protocol, from_port, to_port, peer]),
    value: { protocol, from_port, to_port, peer, description: rule.description ?? null },
  }));
}

function rules(direction: "ingress" | "egress"): Echo {
  const link = "security_group_id";
  return {
    from: { [`aws_vpc_security_group_${direction}_rule`]: link, aws_security_group_rule: link },
    members: {
      split: (item, owner) => permissions(item as Fields, owner.id),
      of: (rule) =>
        (rule.type ?? direction) === direction ? permissions(rule, rule[link]).map(({ key }) => key) : [],
    },
  };
}

const bucket = (setting: string): Echo => whole(`aws_s3_bucket_${setting}`, "bucket");
const group = { ingress: rules("ingress"), egress: rules("egress") };
const routes = {
  route: keyed(
    { aws_route: "route_table_id" },
    ["destination_cidr_block", "destination_ipv6_cidr_block", "destination_prefix_list_id"],
    ["cidr_block", "ipv6_cidr_block", "destination_prefix_list_id"],
  ),
};
const aclRules = keyed({ aws_network_acl_rule: "network_acl_id" }, ["rule_number"], ["rule_no"]);
const attached = (itemKeys?: string[]): Echo =>
  keyed({ aws_autoscaling_attachment: "autoscaling_group_name" }, ["lb_target_group_arn", "elb"], itemKeys);
const endpoint = (kind: string): Echo =>
  keyed({ [`aws_vpc_endpoint_${kind}_association`]: "vpc_endpoint_id" }, [`${kind}_id`]);
const inUse: Echo = { from: { aws_nat_gateway: "allocation_id", aws_eip_association: "allocation_id" } };

export const ECHOES: Readonly<Record<string, Readonly<Record<string, Echo>>>> = {
  aws_s3_bucket: {
    acceleration_status: bucket("accelerate_configuration"),
    cors_rule: bucket("cors_configuration"),
    grant: bucket("acl"),
    lifecycle_rule: bucket("lifecycle_configuration"),
    logging: bucket("logging"),
    object_lock_configuration: bucket("object_lock_configuration"),
    policy: bucket("policy"),
    replication_configuration: bucket("replication_configuration"),
    request_payer: bucket("request_payment_configuration"),
    server_side_encryption_configuration: bucket("server_side_encryption_configuration"),
    versioning: bucket("versioning"),
    website: bucket("website_configuration"),
    website_domain: bucket("website_configuration"),
    website_endpoint: bucket("website_configuration"),
  },
  aws_iam_role: {
    inline_policy: keyed({ aws_iam_role_policy: "role" }, ["name"], ["name"]),
    managed_policy_arns: keyed(
      { aws_iam_role_policy_attachment: "role", aws_iam_policy_attachment: "roles" },
      ["policy_arn"],
    ),
  },
  aws_security_group: group,
  aws_default_security_group: group,
  aws_route_table: routes,
  aws_default_route_table: routes,
  aws_network_acl: {
    ingress: aclRules,
    egress: aclRules,
    subnet_ids: keyed({ aws_network_acl_association: "network_acl_id" }, ["subnet_id"]),
  },
  aws_vpc: {
    dhcp_options_id: whole("aws_vpc_dhcp_options_association", "vpc_id"),
    main_route_table_id: whole("aws_main_route_table_association", "vpc_id"),
  },
  aws_vpc_endpoint: {
    policy: whole("aws_vpc_endpoint_policy", "vpc_endpoint_id"),
    route_table_ids: endpoint("route_table"),
    security_group_ids: endpoint("security_group"),
    subnet_ids: endpoint("subnet"),
  },
  aws_internet_gateway: { vpc_id: whole("aws_internet_gateway_attachment", "internet_gateway_id") },
  aws_eip: {
    association_id: inUse,
    instance: inUse,
    network_interface: inUse,
    private_dns: inUse,
    private_ip: inUse,
  },
  aws_instance: {
    ebs_block_device: keyed({ aws_volume_attachment: "instance_id" }, ["volume_id"], ["volume_id"]),
  },
  aws_autoscaling_group: {
    desired_capacity: {
      from: {
        aws_autoscaling_policy: "autoscaling_group_name",
        aws_autoscaling_schedule: "autoscaling_group_name",
      },
    },
    load_balancers: attached(),
    target_group_arns: attached(),
    traffic_source: attached(["identifier"]),
  },
  aws_kms_key: { policy: whole("aws_kms_key_policy", "key_id") },
  aws_secretsmanager_secret: { policy: whole("aws_secretsmanager_secret_policy", "secret_arn") },
  aws_sns_topic: { policy: whole("aws_sns_topic_policy", "arn") },
  aws_sqs_queue: {
    policy: whole("aws_sqs_queue_policy", "queue_url"),
    redrive_allow_policy: whole("aws_sqs_queue_redrive_allow_policy", "queue_url"),
    redrive_policy: whole("aws_sqs_queue_redrive_policy", "queue_url"),
  },
};

/** Gauges that AWS moves by itself, and that nobody can set. */
export const GAUGES: Readonly<Record<string, readonly string[]>> = {
  aws_acm_certificate: [
    "status",
    "not_before",
    "not_after",
    "pending_renewal",
    "renewal_eligibility",
    "renewal_summary",
  ],
  aws_autoscaling_group: ["predicted_capacity", "warm_pool_size"],
  aws_cloudfront_distribution: ["in_progress_validation_batches", "status"],
  aws_cloudfront_function: ["status"],
  aws_db_instance: ["latest_restorable_time"],
  aws_efs_file_system: ["number_of_mount_targets", "size_in_bytes"],
  aws_iam_policy: ["attachment_count"],
  aws_lb_target_group: ["load_balancer_arns"],
  aws_vpc_endpoint: ["cidr_blocks"],
};

// Stacks are applied upstream first, so a later stack lets go of nothing before an earlier one deletes it.
import { join, relative } from "node:path";
import { quote } from "shell-quote";
import { type Finding, IN_USE, isLost, type StackPlan, type Value } from "../../plan/model";
import { isText, leaves } from "../../plan/values";
import { hints } from "../../../support/hints";
import { plural, series } from "../../../support/wording";
import { withoutKeys } from "../../terraform/references";
import { terraformProgram } from "../../terraform/run";
import { awaitsBucket } from "../states/backend";
import { DATA_TYPES } from "./data-types";
import { inDependencyOrder } from "../stacks/graph";
import type { Draft, Scope } from "../scope";
import { readState } from "../states/read";
import { wholeStage } from "../target";
import { link, type LinkedStack } from "../stacks/upstream";

/** The types that a cloud refuses to delete while they are in use, with the attributes through which they are used. */
const USED_THROUGH: Record<string, RegExp | undefined> = {
  aws_vpc: /\bvpc_id$/,
  aws_subnet: /subnet|vpc_zone_identifier/,
  // Not `security_group_id`: a group's own rules go with it.
  aws_security_group: /security_group(s|_ids)|_security_group_id$/,
  aws_network_interface: /network_interface_id$/,
  aws_eip: /allocation_id$/,
  aws_ebs_volume: /volume_id$/,
  aws_efs_file_system: /^file_system_id$/,
  aws_lb: /^vpc_origin_endpoint_config|^(network|gateway)_load_balancer_arns|^target_arns/,
  aws_lb_target_group: /^(default_)?action/,
  aws_acm_certificate: /certificate_arn$/,
  aws_iam_server_certificate: /certificate_(arn|id)$/,
  aws_iam_policy: /policy_arn|permissions_boundary/,
  aws_ecs_cluster: /^cluster$/,
  aws_db_subnet_group: /subnet_group_name$/,
  aws_db_parameter_group: /parameter_group_name$/,
  aws_rds_cluster_parameter_group: /parameter_group_name$/,
  aws_elasticache_subnet_group: /subnet_group_name$/,
  aws_elasticache_parameter_group: /parameter_group_name$/,
  aws_wafv2_web_acl: /web_acl_(id|arn)$/,
  aws_wafv2_ip_set: /ip_set_reference_statement/,
  aws_cloudfront_cache_policy: /cache_policy_id$/,
  aws_cloudfront_origin_request_policy: /origin_request_policy_id$/,
  aws_cloudfront_response_headers_policy: /response_headers_policy_id$/,
  aws_cloudfront_origin_access_control: /origin_access_control_id$/,
  aws_cloudfront_function: /function_arn$/,
  aws_cloudfront_vpc_origin: /vpc_origin_id$/,
  google_compute_network: /network$/,
  google_compute_subnetwork: /subnetwork$/,
  azurerm_subnet: /subnet_id$/,
};
/** Attributes that only note an id down. */
const NOTES = /^(tags|tags_all|tag|labels|environment|dimensions)\b/;
const MAX_NAMED = 3;

/** A deployed resource. Its values may hold secrets, and are only compared. */
interface DeployedObject {
  readonly address: string;
  readonly type: string;
  readonly values: unknown;
  /** Set when its stack's exact plan says what it will hold: `null` for one that goes. */
  readonly planned?: unknown;
}

/** What a later stack must give up before an earlier one can be applied. */
interface Use {
  readonly stack: LinkedStack;
  readonly users: readonly DeployedObject[];
  readonly all: readonly DeployedObject[];
}

/** Returns an error for each stack that would delete what a later one, planned or not, still uses. */
export async function stillInUse(
  scope: Scope,
  drafts: readonly Draft[],
  plans: readonly StackPlan[],
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { name, resources } of plans) {
    const lost = new Set(
      resources.filter((each) => isLost(each) && each.type in USED_THROUGH).map(({ address }) => address),
    );
    if (lost.size === 0) continue;
    const doomed = (deployedIn(drafts.find((draft) => draft.name === name)) ?? []).filter(({ address }) =>
      lost.has(address),
    );
    const uses: Use[] = [];
    for (const stack of stacksAfter(scope, name)) {
      const all = deployedIn(drafts.find((draft) => draft.name === stack.name)) ?? (await read(scope, stack));
      const users = all.filter((user) => doomed.some((each) => isUsedBy(each, user)));
      if (users.length > 0) uses.push({ stack, users, all });
    }
    const used = doomed.filter((each) =>
      uses.some(({ users }) => users.some((user) => isUsedBy(each, user))),
    );
    if (used.length > 0) findings.push(explain(name, used, uses, plans));
  }
  return findings;
}

/** Returns the stacks that depend on this one, however indirectly, the last one first. */
function stacksAfter({ target }: Scope, name: string): LinkedStack[] {
  const known = [...(target.dependants ?? []), ...wholeStage(target)];
  const linked = link([...new Map(known.map((stack) => [stack.name, stack])).values()]);
  const reached = new Set([name]);
  for (const each of reached)
    for (const stack of linked) if (stack.dependencies.includes(each)) reached.add(stack.name);
  reached.delete(name);
  return inDependencyOrder(
    linked
      .filter((stack) => reached.has(stack.name))
      .map((stack) => ({ ...stack, dependencies: stack.dependencies.filter((each) => reached.has(each)) })),
  ).toReversed();
}

function deployedIn(draft: Draft | undefined): DeployedObject[] | undefined {
  return draft?.shown?.resource_changes
    ?.filter(({ mode, deposed, change }) => mode === "managed" && !deposed && change.before)
    .map(({ address, type, change: { actions, before, after } }) => ({
      address,
      type,
      values: before,
      ...(draft.certainty === "exact" && !actions.includes("forget") && { planned: after ?? null }),
    }));
}

async function read({ backend, io: { signal } }: Scope, stack: LinkedStack): Promise<DeployedObject[]> {
  if (awaitsBucket(stack, backend)) return [];
  const { instances } = await readState(stack, { signal });
  return instances.map(({ address, type, attributes }) => ({ address, type, values: attributes }));
}

function idsOf({ values }: DeployedObject): string[] {
  const { id, arn, self_link: link } = values as Record<string, unknown>;
  return [id, arn, link].filter((each) => isText(each) && each !== "") as string[];
}

function mentions(values: unknown, resource: DeployedObject, through?: RegExp): boolean {
  const ids = idsOf(resource);
  return leaves(values as Value).some(
    ([path, value]) =>
      isText(value) && ids.includes(value) && !NOTES.test(path) && (through?.test(path) ?? true),
  );
}

function isUsedBy(
  resource: DeployedObject,
  { type, values }: Pick<DeployedObject, "type" | "values">,
): boolean {
  const providerOf = (name: string): string | undefined => name.split("_")[0];
  return (
    providerOf(type) === providerOf(resource.type) && mentions(values, resource, USED_THROUGH[resource.type])
  );
}

function explain(
  name: string,
  used: readonly DeployedObject[],
  uses: readonly Use[],
  plans: readonly StackPlan[],
): Finding {
  const releases = ({ users }: Use): boolean =>
    users.every(
      ({ type, planned }) =>
        planned !== undefined && !used.some((each) => isUsedBy(each, { type, values: planned })),
    );
  const destroyed = uses.filter((use) => !releases(use));
  const unplanned = uses
    .map(({ stack }) => stack.name)
    .filter((later) => !plans.some((plan) => plan.name === later));
  const fix = [
    destroyed.length > 0
      ? adviceToRebuild(destroyed, plans)
      : "Their own changes give it up, so apply those first with the commands below, and then apply again.",
    unplanned.length > 0 && `Plan ${series(unplanned)} too before you do: its own changes may give it up.`,
  ];
  const [first, ...others] = used.map(({ address }) => address);
  const count = uses.reduce((total, { users }) => total + users.length, 0);
  return {
    rule: IN_USE,
    level: "error",
    stack: name,
    address: first ?? "",
    message:
      `it would be deleted${others.length > 0 ? `, as would ${series(others, MAX_NAMED)},` : ""} while in use by ` +
      `${plural(count, "resource")} of ${series(uses.map(({ stack }) => stack.name))}, so the apply would fail halfway.`,
    fix: fix.filter(Boolean).join(" "),
    steps: [`npx ${hints().command("synth")}`, ...uses.flatMap((use) => commands(use, releases(use)))],
  };
}

/** Returns the advice to destroy the users and make them anew, with what that costs. */
function adviceToRebuild(uses: readonly Use[], plans: readonly StackPlan[]): string {
  const taken = (matches: (type: string) => boolean): string[] =>
    uses.flatMap((use) =>
      destroyedWith(use, plans)
        .filter(({ type }) => matches(type))
        .map(({ address }) => `${address} in ${use.stack.name}`),
    );
  const losses = taken((type) => DATA_TYPES.has(type));
  const renamed = taken((type) => type === "aws_cloudfront_distribution");
  return [
    "Undo the edit, or destroy what uses it with the commands below and apply again, which makes all that anew.",
    "It is down in between, and gets new ids and addresses.",
    ...(renamed.length > 0 ? [`That includes the host name of ${series(renamed)}.`] : []),
    losses.length > 0
      ? `The data in ${series(losses)} is lost that way. Nothing else that holds data goes.`
      : "Nothing that holds data goes.",
  ].join(" ");
}

/** Returns the users and all that depends on them, which a targeted destroy takes too. */
function destroyedWith({ stack, users, all }: Use, plans: readonly StackPlan[]): DeployedObject[] {
  const changes = plans.find(({ name }) => name === stack.name)?.resources ?? [];
  const references = new Map(changes.map((change) => [change.address, change.references]));
  const taken = new Set(users);
  for (const gone of taken)
    for (const other of all)
      if (references.get(other.address)?.includes(withoutKeys(gone.address)) || mentions(other.values, gone))
        taken.add(other);
  return [...taken];
}

function commands({ stack, users }: Use, releases: boolean): string[] {
  const folder = stack.origin ? relative(".", stack.origin) : join("cdktf.out", "stacks", stack.name);
  const terraform = `${quote([terraformProgram()])} -chdir=${quote([folder])}`;
  const targets = users.map(({ address }) => `-target=${quote([address])}`);
  return [`${terraform} init`, releases ? `${terraform} apply` : `${terraform} destroy ${targets.join(" ")}`];
}

import type { ResourceTagMapping } from "@aws-sdk/client-resource-groups-tagging-api";
import { asRefusal, UserError } from "../../../support/errors";
import type { Io } from "../../plan/events";
import type { SynthesizedStack } from "../../terraform/manifest";
import { ask, tagging } from "../aws/clients";
import { awsProviders, blocks, isExpression, type Provider } from "../aws/settings";
import { stacksOf, type Target } from "../target";
import { type Instance, readState } from "../states/read";

export interface Orphans {
  /** Resources that carry a stack's default tags and are in no state of the stage. */
  readonly orphans: readonly { readonly stack: string; readonly arn: string }[];
  /** The stacks for which the search could not be made. */
  readonly unsearched: readonly { readonly stack: string; readonly reason: string }[];
}

/** AWS passes a group's or a template's tags on to what it launches, which no state holds. */
const LAUNCHED_BY_AWS = /^aws:(autoscaling:groupName|ec2launchtemplate:id|ec2:fleet-id)$/;

export async function findOrphans(
  target: Target,
  stacks: readonly SynthesizedStack[],
  io: Io,
): Promise<Orphans> {
  const found = new Map<string, string>();
  const unsearched: { stack: string; reason: string }[] = [];
  // Every state counts, since an app may give all its stacks the same tags.
  let states: Promise<(arn: string) => boolean> | undefined;
  for (const stack of stacks) {
    try {
      const tagged = (await Promise.all(awsProviders(stack).map(taggedBy))).flat();
      if (tagged.length === 0) continue;
      const isKnown = await (states ??= knownTo(target, io));
      for (const arn of tagged) if (!isKnown(arn) && !found.has(arn)) found.set(arn, stack.name);
    } catch (error) {
      const { problems } = asRefusal(error);
      unsearched.push({ stack: stack.name, reason: problems.map(({ message }) => message).join(" ") });
    }
  }
  return { orphans: [...found].map(([arn, stack]) => ({ stack, arn })), unsearched };
}

async function taggedBy(provider: Provider): Promise<string[]> {
  const TagFilters = blocks(provider.default_tags)
    .flatMap(({ tags }) => (typeof tags === "object" ? Object.entries(tags) : []))
    .filter((tag) => !isExpression(tag))
    .map(([Key, value]) => ({ Key, Values: [String(value)] }));
  if (TagFilters.length === 0)
    throw new UserError("unsupported", { message: "Its AWS provider has no default tags to search by." });

  const mappings: ResourceTagMapping[] = [];
  await ask("search by tag", async () => {
    const { paginateGetResources } = await import("@aws-sdk/client-resource-groups-tagging-api");
    for await (const page of paginateGetResources({ client: await tagging(provider) }, { TagFilters }))
      mappings.push(...(page.ResourceTagMappingList ?? []));
  });
  return mappings
    .filter(({ Tags = [] }) => !Tags.some(({ Key = "" }) => LAUNCHED_BY_AWS.test(Key)))
    .flatMap(({ ResourceARN }) => ResourceARN ?? []);
}

async function knownTo(target: Target, io: Io): Promise<(arn: string) => boolean> {
  const states = await Promise.all(stacksOf(target).map((stack) => readState(stack, io)));
  const known = new Set(states.flatMap(({ instances }) => instances.flatMap(identities)));
  // Some EC2 resources have no ARN in the state, but their ids are unique.
  return (arn) =>
    known.has(arn.replace(/:\*$/, "")) || (arn.split(":")[2] === "ec2" && known.has(arn.split("/").pop()));
}

function identities({
  attributes: { arn, id, primary_network_interface_id, root_block_device },
}: Instance): unknown[] {
  const volumes = Array.isArray(root_block_device) ? (root_block_device as { volume_id?: string }[]) : [];
  return [arn, id, primary_network_interface_id, ...volumes.map(({ volume_id }) => volume_id)].filter(
    Boolean,
  );
}

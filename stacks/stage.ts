import type { Construct } from "constructs";
import { AppStack } from "../src/aws/apps/stack";
import type { StageStack } from "../src/aws/base/stack";
import type { Stage } from "../src/mirror/site/model";
import { hasHosts } from "../src/mirror/site/sorts";
import { UserError } from "../src/support/errors";
import { DeliveryStack } from "./delivery";
import { InsightStack } from "./insight";
import { NetworkStack } from "./network";
import { StateStack } from "./state";
import { StorageStack } from "./storage";
import { SyncStack } from "./sync";

/** A stage's stacks by name. Asking for one that its mirrors don't need throws a `UserError`. */
export interface StageStacks {
  readonly state: StateStack;
  readonly network: NetworkStack;
  readonly storage: StorageStack;
  readonly sync: SyncStack;
  readonly delivery: DeliveryStack;
  readonly insight: InsightStack;
  /** The site file's apps in this stage, by name. */
  readonly apps: Readonly<Record<string, StageStack>>;
}

/** Adds the stacks that a stage's mirrors need, and its apps, to the CDKTF app. */
export function addStage(app: Construct, stage: Stage): StageStacks {
  // A full mirror takes hosts and a file system, and so a network. One that fetches on demand takes none of them.
  const needsNetwork = hasHosts(stage) || stage.storage.keep;

  const state = new StateStack(app, stage);
  const network = needsNetwork ? new NetworkStack(app, stage) : undefined;
  const storage = new StorageStack(app, stage, { network });
  const sync = network && new SyncStack(app, stage, { network, storage });
  const delivery = new DeliveryStack(app, stage, { network, storage });
  const insight = new InsightStack(app, stage, { network, storage, sync, delivery });
  const apps = Object.fromEntries(stage.apps.map((each) => [each.name, new AppStack(app, stage, each)]));

  return {
    state,
    get network() {
      return network ?? absent(stage, "network");
    },
    storage,
    get sync() {
      return sync ?? absent(stage, "sync");
    },
    delivery,
    insight,
    apps,
  };
}

function absent(stage: Stage, part: string): never {
  throw new UserError("not-found", {
    message: `The stage ${stage.name} has no ${part} stack, since none of its mirrors needs one.`,
  });
}

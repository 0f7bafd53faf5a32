import type { Construct } from "constructs";
import { AppStack } from "../src/aws/apps/stack";
import type { StageStack } from "../src/aws/base/stack";
import type { Stage } from "../src/mirror/site/model";
import { DeliveryStack } from "./delivery";
import { InsightStack } from "./insight";
import { NetworkStack } from "./network";
import { StateStack } from "./state";
import { StorageStack } from "./storage";
import { SyncStack } from "./sync";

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

/** Adds one complete mirror, and the apps of its stage, to the CDKTF app. */
export function addStage(app: Construct, stage: Stage): StageStacks {
  const state = new StateStack(app, stage);
  const network = new NetworkStack(app, stage);
  const storage = new StorageStack(app, stage, { network });
  const sync = new SyncStack(app, stage, { network, storage });
  const delivery = new DeliveryStack(app, stage, { network, storage });
  const insight = new InsightStack(app, stage, { network, storage, sync, delivery });
  const apps = Object.fromEntries(stage.apps.map((each) => [each.name, new AppStack(app, stage, each)]));
  return { state, network, storage, sync, delivery, insight, apps };
}

import { Fn, type TerraformLocal, Token } from "cdktf";
import type { Construct } from "constructs";
import { exclusionsOf } from "../../mirror/probe/exclusions";
import { PRIVATE, type Watched } from "../../mirror/watch/contract";
import type { Stage } from "../../mirror/site/model";
import { publicUpstream } from "../../mirror/status/mirrorz";
import { SCHEDULE_KEY } from "../../mirror/status/schedule";
import { BucketObject } from "../base/bucket-object";
import { bucketName } from "../base/names";
import { StandIns } from "../compute/stand-ins";
import { jsonText } from "../../support/json-text";
import { fullMirrors } from "../../mirror/site/sorts";

/**
 * What the portal and the watcher read about the mirrors as they run, so that an edit needn't change their stacks.
 * `intervals` has each one's seconds between two syncs, by name.
 */
export function publishMirrorLists(scope: Construct, stage: Stage, intervals: TerraformLocal): void {
  new BucketObject(scope, "schedule", {
    bucket: bucketName(stage, "packages"),
    key: SCHEDULE_KEY,
    content: `\${jsonencode({ for name, every in local.${intervals.friendlyUniqueId} : name => { every = every } })}`,
    contentType: "application/json",
    cacheControl: "public, max-age=60",
  });
  const standIns = new StandIns();
  const watched = watchedMirrors(stage).map((mirror) => ({
    ...mirror,
    ...standIns.for({ every: Token.asString(Fn.lookupNested(intervals.expression, [mirror.name])) }),
  }));
  // The intervals are numbers, so their stand-ins lose their quotes.
  const text = jsonText(watched).replace(/^( {4}"every": )"(\w+)"/gm, "$1$2");
  new BucketObject(scope, "watched", {
    bucket: bucketName(stage, "config"),
    key: PRIVATE.mirrors,
    content: standIns.finish(text),
    contentType: "application/json",
  });
}

export function watchedMirrors(stage: Stage): Watched[] {
  return fullMirrors(stage).map((mirror) => {
    const { name, every, kind, path, releases, probe, store, description, only, maxContentAge } = mirror;
    return {
      name,
      every,
      kind,
      path,
      releases,
      probe,
      store,
      description,
      only,
      maxContentAge,
      upstream: publicUpstream(mirror.upstream),
      exclusions: exclusionsOf(mirror),
    };
  });
}

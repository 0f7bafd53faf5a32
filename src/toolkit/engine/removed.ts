import { posix } from "node:path";
import { UserError } from "../../support/errors";
import { readObject } from "./aws/clients";
import { listObjects } from "./aws/list";
import { stateLocation } from "./aws/settings";
import { countResources } from "./state";
import type { Session } from "./session";

const SUFFIX = ".tfstate";

/** Throws if a state beside the state stack's still has resources, and no stack that would ever destroy them. */
export async function refuseRemoved({ target, backend, mode }: Session): Promise<void> {
  const { stage, stateFolder, leftOut } = target;
  // Destroying one stack alone is the way out, and must work while others are still missing.
  if (!stateFolder || !backend?.hasBucket || (mode === "destroy" && leftOut)) return;
  const { location } = backend;
  const prefix = `${posix.dirname(location.key)}/`;
  const claimed = stateFolder.stacks
    .map(stateLocation)
    .flatMap((each) => (each.type === "s3" && each.bucket === location.bucket ? each.key : []));
  const parts = (await listObjects(location, prefix))
    .filter((name) => name.endsWith(SUFFIX) && !claimed.includes(prefix + name))
    .map((name) => name.slice(0, -SUFFIX.length))
    .filter((part) => !stateFolder.abandoned.includes(part));

  const problems = await Promise.all(
    parts.map(async (part) => {
      const [name, key] = [`${stage}-${part}`, prefix + part + SUFFIX];
      const count = countResources(name, (await readObject(location, key))?.text ?? "");
      if (count === 0) return [];
      return {
        message: `there is no stack ${name} any more, but s3://${location.bucket}/${key} still holds ${count} of its resources.`,
        fix:
          `To destroy them, put it back, run mirrorform destroy --stage ${stage} --app ${part}, and remove it again. ` +
          `To leave them running, add "abandoned: [${part}]" to the stage.`,
      };
    }),
  );
  if (problems.flat().length > 0) throw new UserError(problems.flat());
}

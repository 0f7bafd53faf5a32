import { UserError } from "../../../support/errors";
import { hints } from "../../../support/hints";
import { stateLocation } from "../aws/settings";
import type { Scope } from "../scope";
import { parseState } from "../states/read";
import { bucketStore, type Store } from "../states/store";

const SUFFIX = ".tfstate";

/** A state that still has resources. */
export interface LiveState {
  /** Its file's name without `.tfstate`. */
  readonly part: string;
  readonly address: string;
  readonly text: string;
  readonly resources: number;
}

/** Reads the wanted states in a stage's folder, and returns those that still have resources. */
export async function liveStatesIn(
  store: Store,
  stage: string,
  isWanted: (part: string, address: string) => boolean,
): Promise<LiveState[]> {
  const names = (await store.list()).filter((name) => name.endsWith(SUFFIX));
  const states = await Promise.all(
    names.map(async (name) => {
      const [part, address] = [name.slice(0, -SUFFIX.length), store.addressOf(name)];
      if (!isWanted(part, address)) return [];
      const text = (await store.read(name))?.text ?? "";
      return { part, address, text, resources: parseState(`${stage}-${part}`, text).instances.length };
    }),
  );
  return states.flat().filter(({ resources }) => resources > 0);
}

/** Throws if a state beside the state stack's still has resources, and no stack that would ever destroy them. */
export async function refuseRemoved({ target, backend, mode }: Scope): Promise<void> {
  const { stage, stateFolder, leftOut } = target;
  // Destroying one stack alone is the way out, and must work while others are still missing.
  if (!stateFolder || !backend?.hasBucket || (mode === "destroy" && leftOut)) return;
  const claimed = stateFolder.stacks
    .map(stateLocation)
    .flatMap((each) => (each.type === "s3" ? `s3://${each.bucket}/${each.key}` : []));
  const isStray = (part: string, address: string): boolean =>
    !claimed.includes(address) && !stateFolder.abandoned.includes(part);
  const strays = await liveStatesIn(bucketStore(backend.location), stage, isStray);
  const problems = strays.map(({ part, address, resources }) => ({
    message: `There is no stack ${stage}-${part} any more, but ${address} still holds ${resources} of its resources.`,
    fix:
      stateFolder.howToKeep?.(part) ??
      `To destroy them, put it back, run ${hints().command("destroy", { stage, app: part })}, and remove it again. ` +
        `To leave them running, ${stateFolder.howToAbandon(part)}.`,
  }));
  if (problems.length > 0) throw new UserError("stage-left-behind", problems);
}

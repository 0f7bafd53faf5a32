import { stringify } from "yaml";
import { inReadingOrder, type Problem, UserError } from "../../../support/errors";
import { LIMITS } from "../../site/limits";
import { MIRROR_NAME_RULE } from "../../site/checks/names";
import { convert } from "./convert";
import { MirrorDraft, type Entry, type NeededSecret } from "./draft";
import { dropRefused } from "./refused";
import { adaptNames } from "./names";
import { label } from "./label";
import { loadWorkerConf } from "./worker-conf";

export interface Imported {
  readonly mirrors: Readonly<Record<string, Entry>>;
  readonly secrets: readonly NeededSecret[];
  readonly warnings: readonly Problem[];
}

/** Turns a tunasync `worker.conf` into the mirrors of a site file. It reads files and runs nothing. */
export function importTunasync(file: string): Imported {
  const warnings: Problem[] = [];
  const conf = loadWorkerConf(file, warnings);
  const names = adaptNames(conf.jobs.map((job) => job.values.name ?? ""));
  const mirrors = new Map<string, Entry>();
  const secrets: NeededSecret[] = [];
  let bytes = 0;
  for (const job of conf.jobs) {
    const { name = "" } = job.values;
    const draft = new MirrorDraft(names.get(name) ?? name, job, conf, warnings);
    if (draft.name !== name) {
      const rule = `Names have ${MIRROR_NAME_RULE}, differ by more than case, and aren't reserved for the portal.`;
      draft.warn("name", `this is the new name of ${label(name)}, and its URL changes with it.`, rule);
    }
    const entry = dropRefused(draft, convert(draft));
    if (!entry) continue;
    mirrors.set(draft.name, entry);
    // Each mirror gets a copy of what it inherits, so a small file can make a large one.
    bytes += Buffer.byteLength(toYaml({ mirrors: { [draft.name]: entry } }));
    if (bytes > LIMITS.bytes) {
      const message = `The mirrors would be larger than a site file's limit of ${LIMITS.bytes} bytes.`;
      throw new UserError("too-large", {
        message,
        fix: "Import fewer, or shorten what they share.",
        at: job.at,
      });
    }
    secrets.push(...draft.secrets.filter(({ ssm }) => JSON.stringify(entry).includes(`"${ssm}"`)));
  }
  if (mirrors.size === 0) {
    const fix = "Give a worker.conf, or a file that it includes, with [[mirrors]] tables.";
    throw new UserError("invalid-file", [
      ...inReadingOrder(warnings),
      { message: "There is no mirror to import.", fix, at: { file } },
    ]);
  }
  return { mirrors: Object.fromEntries(mirrors), secrets, warnings: inReadingOrder(warnings) };
}

export function toYaml({ mirrors }: Pick<Imported, "mirrors">): string {
  return stringify({ mirrors }, { lineWidth: 0, aliasDuplicateObjects: false }).trimEnd();
}

import { MINUTE } from "../../../support/units";
import { mirrorz, parseStatus, type Rows } from "../../../mirror/status";
import { readSettings, variable } from "../settings";
import { assess, type Subject } from "./assess";
import { Bucket } from "./bucket";
import { PRIVATE, PUBLISHED, type Watched, type WatchSettings } from "./contract";
import { recall, remember } from "./memory";
import { askForSync, collectAnswer } from "./repair";
import { logMirrors, putMetrics } from "./report";
import { tell } from "./tell";
import { visitDue } from "./visit";

/** An older status can't say which mirrors are syncing now. */
const CURRENT_STATUS = 10 * MINUTE;
/** Kept back from the probes, for all that follows them. */
const CLOSING_MILLISECONDS = 30_000;
const CACHE_CONTROL = "public, max-age=120";

/** One round over the stage's mirrors. */
export async function handler(
  _event: unknown,
  context: { getRemainingTimeInMillis(): number },
): Promise<void> {
  const settings = readSettings() as WatchSettings;
  const url = variable("SITE_URL");
  const packages = new Bucket(settings.packageBucket);
  const config = new Bucket(settings.configBucket);
  const now = Math.floor(Date.now() / 1000);

  const [status, memory] = await Promise.all([
    packages.read(settings.statusKey),
    watched(config).then((mirrors) => recall(config, mirrors, now)),
  ]);
  const rows = parseStatus(status?.value);
  if (status && rows) memory.statusAt = status.modified;
  const statusAge = Math.max(0, now - memory.statusAt);

  const subjects = memory.mirrors.map(({ mirror, notes }) => assess(mirror, notes, rows, now));
  const inView = statusAge <= CURRENT_STATUS ? subjects : [];
  const deadline = Date.now() + context.getRemainingTimeInMillis() - CLOSING_MILLISECONDS;
  await visitDue(inView, { url, now, deadline, most: settings.visitsPerRun });
  logMirrors(subjects);

  await despiteFailures([
    () => Promise.all(subjects.map((subject) => collectAnswer(config, subject, now))),
    () => Promise.all(inView.map((subject) => askForSync(config, subject, now))),
    () => tell(variable("ALERT_TOPIC_ARN"), settings, subjects),
    () => remember(config, memory),
    () => publish(packages, { ...settings.site, url }, subjects, rows),
    () => putMetrics(settings, subjects, statusAge),
  ]);
}

async function watched(config: Bucket): Promise<Watched[]> {
  const mirrors = (await config.read(PRIVATE.mirrors))?.value;
  if (Array.isArray(mirrors)) return mirrors as Watched[];
  throw new Error(`${PRIVATE.mirrors} is missing or damaged. Apply the stage to restore it.`);
}

async function publish(
  bucket: Bucket,
  site: Parameters<typeof mirrorz>[0],
  subjects: readonly Subject[],
  rows: Rows | undefined,
): Promise<void> {
  const mirrors = subjects.map(({ mirror }) => mirror);
  const images = Object.fromEntries(
    subjects.flatMap(({ mirror, notes }) =>
      notes.images ? [[mirror.name, notes.images.found] as const] : [],
    ),
  );
  await bucket.write(PUBLISHED.images, images, CACHE_CONTROL);
  await bucket.write(PUBLISHED.mirrorz, mirrorz(site, mirrors, rows, images), CACHE_CONTROL);
}

/** Trouble with one service must not silence the others. The run still fails, for Lambda's own metric. */
async function despiteFailures(steps: readonly (() => Promise<unknown>)[]): Promise<void> {
  const errors: unknown[] = [];
  for (const step of steps) await step().catch((error: unknown) => errors.push(error));
  if (errors.length > 0) throw new AggregateError(errors, errors.map(String).join("; "));
}

import { STATUS_KEY } from "../../../hosts/layout";
import {
  type Freshness,
  freshness,
  intervalIn,
  isOnDemandStatus,
  type MirrorStates,
  ON_DEMAND_STATUS,
  onDemandFreshness,
  SCHEDULE_KEY,
  type FreshnessState,
} from "../../../status";
import { MAX_STATUS_AGE, parseTunasyncStatus } from "../../../tunasync/status";
import type { Field, Words } from "../../translations";
import { all, element, fetchJson } from "./dom";
import { type TimeWords, timeWords } from "./time";

const NOTHING = "–";

interface Status {
  readonly now: number;
  readonly states?: MirrorStates;
  /** Why there are no states. */
  readonly notice?: string;
}

/** Fills in the freshness of every mirror on the page. */
export async function showStatus(words: Words): Promise<void> {
  const notice = document.querySelector("#notice");
  if (!notice) return;
  const time = timeWords(words.tag);
  const holders = all("[data-mirror]");
  const isSynced = holders.some(({ dataset }) => !dataset.onDemand);
  const [status, schedule] = isSynced
    ? await Promise.all([readStatus(words, time), fetchJson(`/${SCHEDULE_KEY}`)])
    : [{ now: Date.now() / 1000 }];
  // Writing the same text again would have a screen reader repeat it.
  if (notice.textContent !== (status.notice ?? "")) notice.textContent = status.notice ?? "";

  const verdicts = await Promise.all(
    holders.map((holder) => fill(holder, status, schedule?.body, words, time)),
  );
  const totals = Object.entries(words.states).flatMap(([state, label]) => {
    const count = verdicts.filter((each) => each === state).length;
    if (count === 0) return [];
    return element("li", { className: "card" }, element("b", { className: state }, `${count} `), label);
  });
  document.querySelector("#totals")?.replaceChildren(...totals);
}

async function readStatus(words: Words, time: TimeWords): Promise<Status> {
  const answer = await fetchJson(`/${STATUS_KEY}`);
  const header = (name: string): number => Date.parse(answer?.headers.get(name) ?? "") / 1000;
  // The server's clock, since a visitor's may be wrong.
  const now = header("date") + Number(answer?.headers.get("age") ?? 0) || Date.now() / 1000;
  const states = Array.isArray(answer?.body) ? parseTunasyncStatus(answer.body) : undefined;
  if (!states) return { now, notice: words.statusMissing };
  const age = now - header("last-modified");
  return age > MAX_STATUS_AGE ? { now, notice: words.statusOld(time.relative(-age)) } : { now, states };
}

async function readOnDemand(name: string, now: number): Promise<Freshness> {
  const { body } = (await fetchJson(`/${name}/${ON_DEMAND_STATUS}`)) ?? {};
  return onDemandFreshness(isOnDemandStatus(body) ? body : undefined, now);
}

async function fill(
  holder: HTMLElement,
  { now, states }: Status,
  schedule: unknown,
  words: Words,
  time: TimeWords,
): Promise<FreshnessState> {
  const name = holder.dataset.mirror ?? "";
  const every = intervalIn(schedule, name);
  // Without its schedule, nothing says whether a mirror is late.
  const { state, running, lastSuccess, nextRun, size } = holder.dataset.onDemand
    ? await readOnDemand(name, now)
    : freshness({ name, every: every ?? 0 }, every ? states : undefined, now);
  const moment = (at: number, text: string): Node => {
    const dateTime = new Date(at * 1000).toISOString();
    return element("time", { dateTime, title: dateTime }, text);
  };
  const past = (at?: number): Node | undefined =>
    at === undefined ? undefined : moment(at, time.relative(-Math.max(0, now - at)));
  const coming = (at?: number): Node | undefined =>
    at === undefined ? undefined : moment(at, at > now ? time.relative(at - now) : words.due);

  const fields: Record<Field, () => Node | string | undefined> = {
    state: () => element("span", { className: `state ${state}` }, words.states[state]),
    lastSuccess: () => past(lastSuccess),
    lastAttempt: () => past(states?.get(name)?.lastEnded),
    nextRun: () => (running ? words.running : coming(nextRun)),
    schedule: () => (every ? words.every(time.span(every)) : undefined),
    size: () => size,
  };
  for (const cell of all("[data-field]", holder))
    cell.replaceChildren(fields[cell.dataset.field as Field]() ?? NOTHING);
  return state;
}

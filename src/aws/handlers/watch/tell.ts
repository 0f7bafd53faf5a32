import { PublishCommand, SNSClient } from "@aws-sdk/client-sns";
import { HOUR } from "../../../support/units";
import { acceptCommand, describeLoss, showShrinking } from "../../../mirror/status";
import type { Subject } from "./assess";
import type { WatchSettings } from "./contract";

// SNS takes a subject of under 100 ASCII characters, and 256 KiB in all.
const SUBJECT_LENGTH = 99;
const MOST_LINES = 600;
const LINE_LENGTH = 400;

const sns = new SNSClient({});

/** Sends one message with all that has changed since the operator was last told, if anything has. */
export async function tell(
  topicArn: string,
  { site, stage }: WatchSettings,
  subjects: readonly Subject[],
): Promise<void> {
  const news = subjects.flatMap((subject) =>
    changes(subject, stage).map((text) => ({ ...subject.mirror, text })),
  );
  if (news.length > 0) {
    const lines = news.slice(0, MOST_LINES).map(({ name, text }) => cut(`${name} ${text}`, LINE_LENGTH));
    if (news.length > MOST_LINES) lines.push(`The watcher's log has ${news.length - MOST_LINES} more.`);
    const names = [...new Set(news.map(({ name }) => name))].join(", ");
    await sns.send(
      new PublishCommand({
        TopicArn: topicArn,
        Subject: cut(`${site.name} ${stage}: news of ${names}`, SUBJECT_LENGTH),
        Message: lines.join("\n"),
      }),
    );
  }
  // Only now, so that a message that could not be sent is tried again.
  for (const { notes } of subjects) {
    notes.told = {
      late: notes.late,
      broken: notes.broken !== undefined,
      obstacle: notes.broken?.obstacle,
      loss: notes.loss && showShrinking(notes.loss),
    };
  }
}

function changes(subject: Subject, stage: string): string[] {
  const { late, broken, loss, told = { broken: false } } = subject.notes;
  return [
    loss &&
      showShrinking(loss) !== told.loss &&
      describeLoss(loss, acceptCommand(subject.mirror.name, stage)),
    !loss && told.loss !== undefined && "has synced again: its files are back, or their loss was accepted.",
    late !== told.late && lateness(subject),
    broken && !told.broken && `is broken, and will be synced again. ${broken.reason}`,
    broken?.obstacle && broken.obstacle !== told.obstacle && `could not be synced again. ${broken.obstacle}`,
    !broken &&
      told.broken &&
      (subject.mirror.probe ? "has recovered: it passes the probe." : "is no longer probed."),
  ].filter((text) => typeof text === "string");
}

function lateness({ notes, fresh: { state, age, limit } }: Subject): string {
  if (notes.late === "missing") return "is missing from the manager's status.";
  if (state === "paused") return "is paused, and not watched until it is started.";
  if (age === undefined)
    return notes.late ? "has never synced." : "is in the status, and awaits its first sync.";
  return notes.late
    ? `is stale: its last success was ${hours(age)} ago, and its schedule allows ${hours(limit)}.`
    : `has recovered: its last success was ${hours(age)} ago.`;
}

function hours(seconds: number): string {
  return `${(seconds / HOUR).toFixed(1)} h`;
}

/** Reasons quote an upstream's files, which must not be able to start a line of their own. */
function cut(text: string, length: number): string {
  const plain = text.replace(/\s+/g, " ").replace(/[^ -~]/g, "?");
  return plain.length > length ? `${plain.slice(0, length - 3)}...` : plain;
}

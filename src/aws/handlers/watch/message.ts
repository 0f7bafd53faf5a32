import type { News } from "../../../mirror/watch/news";

// SNS takes a subject of under 100 ASCII characters, and 256 KiB in all.
const SUBJECT_LENGTH = 99;
const MOST_LINES = 600;
const LINE_LENGTH = 400;

/** One message with a line for each piece of news. */
export function snsMessage(label: string, news: readonly News[]): { Subject: string; Message: string } {
  const lines = news.slice(0, MOST_LINES).map(({ name, text }) => cut(`${name} ${text}`, LINE_LENGTH));
  if (news.length > MOST_LINES) lines.push(`The watcher's log has ${news.length - MOST_LINES} more.`);
  const names = [...new Set(news.map(({ name }) => name))].join(", ");
  return { Subject: cut(`${label}: news of ${names}`, SUBJECT_LENGTH), Message: lines.join("\n") };
}

/** Reasons quote an upstream's files, which must not be able to start a line of their own. */
function cut(text: string, length: number): string {
  const plain = text.replace(/\s+/g, " ").replace(/[^ -~]/g, "?");
  return plain.length > length ? `${plain.slice(0, length - 3)}...` : plain;
}

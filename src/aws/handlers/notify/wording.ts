import { isObject } from "../../../support/objects";
import { tryParseJson } from "../../../support/try-json";

// Slack cuts longer text itself, and other services that speak its format refuse it.
const LONGEST = 3000;

/** One readable line for a message of the alert topic, safe to hand to Slack. */
export function slackText(label: string, subject: string | null | undefined, message: string): string {
  const text = describe(subject ?? "", message);
  const line = (text.startsWith(label) ? text : `${label}: ${text}`).replace(/\s+/g, " ").trim();
  const characters = Array.from(line);
  const short = characters.length > LONGEST ? `${characters.slice(0, LONGEST - 1).join("")}…` : line;
  // Mentions and links are written in angle brackets.
  return short.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function describe(subject: string, message: string): string {
  const fields = tryParseJson(message);
  const field = (name: string): string =>
    isObject(fields) && typeof fields[name] === "string" ? fields[name] : "";
  if (field("AlarmName")) {
    const raised = field("NewStateValue") === "ALARM";
    const head = `${field("NewStateValue")} ${field("AlarmName")}`;
    return parts(head, raised ? field("AlarmDescription") : "", field("NewStateReason"));
  }
  if (field("AutoScalingGroupName")) {
    const event = field("Event").replace("autoscaling:", "");
    return parts(`${field("AutoScalingGroupName")} ${event}`, field("Description"), field("StatusMessage"));
  }
  if (message.startsWith("AWS Budget Notification")) {
    // The figures stand on lines of their own, in the middle of a letter.
    const figures = message.match(/^(Budgeted Amount|Alert Threshold|(ACTUAL|FORECASTED) Amount): .*/gm);
    if (figures) return parts(subject, ...figures);
  }
  return parts(subject, ...message.split("\n"));
}

function parts(...texts: string[]): string {
  return texts.filter((text) => text.trim() !== "").join(" | ");
}

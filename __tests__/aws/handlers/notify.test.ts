import { slackText } from "../../../src/aws/handlers/notify/wording";

const alarm = { AlarmName: "errors", AlarmDescription: "Look at nginx.", NewStateReason: "9 > 5" };
const scaling = {
  AutoScalingGroupName: "worker-1",
  Event: "autoscaling:EC2_INSTANCE_LAUNCH_ERROR",
  Description: "Launching an instance",
  StatusMessage: "No capacity",
};
const budget =
  "AWS Budget Notification May 04, 2026\n\nDear AWS Customer,\n\nBudget Name: a\nBudgeted Amount: $100.00\nACTUAL Amount: $81.00\n\n[1] https://example.org";

test.each([
  [
    "an alarm",
    JSON.stringify({ ...alarm, NewStateValue: "ALARM" }),
    "ALARM errors | Look at nginx. | 9 &gt; 5",
  ],
  ["an alarm's end", JSON.stringify({ ...alarm, NewStateValue: "OK" }), "OK errors | 9 &gt; 5"],
  [
    "a failed launch",
    JSON.stringify(scaling),
    "worker-1 EC2_INSTANCE_LAUNCH_ERROR | Launching an instance | No capacity",
  ],
  ["a budget's letter", budget, "Subject | Budgeted Amount: $100.00 | ACTUAL Amount: $81.00"],
  ["text with markup", "<!channel>\n\na & b", "Subject | &lt;!channel&gt; | a &amp; b"],
  ["other JSON", "null", "Subject | null"],
])("%s becomes one line", (_, message, line) => {
  expect(slackText("shop dev", "Subject", message)).toBe(`shop dev: ${line}`);
});

test("a long message is cut between characters", () => {
  expect(slackText("a", null, "😀".repeat(9000))).toBe(`a: ${"😀".repeat(2996)}…`);
});

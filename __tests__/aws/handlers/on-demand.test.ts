import { logLine } from "../../../src/aws/handlers/on-demand/log";
import { onDemandPanel } from "../../../src/aws/compute/on-demand";
import { stageWith } from "../../mirror/site/support";

test.each([
  ["failure", "upstream-failures"],
  ["surprise", "upstream-surprises"],
])("a %s is logged as the metric that %s watches", (outcome, alarm) => {
  const { watch } = onDemandPanel(stageWith("access: public\nmirrors: [npm]")).alarms[alarm];
  const line = JSON.parse(logLine("test-dev-on-demand", { outcome, mirror: "npm", path: "a", message: "" }));
  const [{ Namespace, Dimensions, Metrics }] = line._aws.CloudWatchMetrics;
  const dimensions = Object.fromEntries(Dimensions[0].map((name) => [name, line[name]]));
  expect(watch).toMatchObject({ namespace: Namespace, name: Metrics[0].Name, dimensions });
  expect(line[watch.name]).toBe(1);
});

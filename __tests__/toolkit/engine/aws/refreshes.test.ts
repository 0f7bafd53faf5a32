import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { EngineEvent } from "../../../../src/toolkit/plan/events";
import type { StackPlan } from "../../../../src/toolkit/plan/model";
import { waitForRefreshes } from "../../../../src/toolkit/engine/aws/refreshes";
import { stackWith } from "../inspect/support";

// A scripted stand-in for Auto Scaling: the emulator's refreshes all succeed at once.
let script: string[] = [];
const server = createServer((request, response) => {
  const member = script.length > 1 ? script.shift() : script[0];
  request.resume();
  response.end(
    `<R><DescribeInstanceRefreshesResult><InstanceRefreshes>${member}</InstanceRefreshes></DescribeInstanceRefreshesResult></R>`,
  );
});
beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
afterAll(() => server.close().closeAllConnections());

const STARTED = new Date("2030-01-01T12:00:00.500Z");
const refresh = (status: string, rest = "", time = "12:00:00") =>
  `<member><InstanceRefreshId>r</InstanceRefreshId><Status>${status}</Status><StartTime>2030-01-01T${time}Z</StartTime>${rest}</member>`;

async function wait(answers: string[], { limit = 60_000, abort = false, action = "update" } = {}) {
  script = answers;
  const autoscaling = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const aws = [{ region: "us-east-1", access_key: "test", secret_key: "test", endpoints: [{ autoscaling }] }];
  const values = { name: "web", instance_refresh: [{ strategy: "Rolling" }] };
  const group = {
    address: "aws_autoscaling_group.web",
    mode: "managed",
    type: "aws_autoscaling_group",
    action,
  };
  const plan = { resources: [{ ...group, before: values, after: values }] } as unknown as StackPlan;
  const told: string[] = [];
  const controller = new AbortController();
  const onEvent = (event: EngineEvent) => {
    if (event.type === "message") told.push(event.text);
    if (abort) controller.abort();
  };
  const io = { onEvent, signal: controller.signal };
  await waitForRefreshes(stackWith("app", { provider: { aws } }), plan, STARTED, io, { interval: 1, limit });
  return told;
}

test("a refresh is followed to its end, and each step is told once", async () => {
  const half = refresh("InProgress", "<PercentageComplete>50</PercentageComplete>");
  const done = refresh("Successful", "<PercentageComplete>100</PercentageComplete>");
  expect(await wait([refresh("Pending"), half, half, done])).toEqual(
    ["Pending, 0%.", "InProgress, 50%.", "Successful, 100%."].map(
      (step) => `Instance refresh of web: ${step}`,
    ),
  );
});

test.each([
  ["Failed", "failed"],
  ["Cancelled", "was cancelled"],
  ["RollbackSuccessful", "was rolled back"],
  ["RollbackFailed", "failed, and so did its rollback"],
])("a refresh that ends %s is reported with AWS's reason", async (status, words) => {
  const answers = [refresh("InProgress"), refresh(status, "<StatusReason>Unhealthy.</StatusReason>")];
  await expect(wait(answers)).rejects.toThrow(`(aws_autoscaling_group.web) ${words}: Unhealthy.`);
});

test("an earlier apply's failure, no refresh at all and a new group are no reason to wait", async () => {
  expect(await wait([refresh("Failed", "", "11:59:00")])).toEqual([]);
  expect(await wait([""])).toEqual([]);
  expect(await wait([refresh("Failed")], { action: "create" })).toEqual([]);
});

test("waiting ends at the time limit or an abort, and says that the refresh goes on", async () => {
  await expect(wait([refresh("InProgress")], { limit: 0 })).rejects.toThrow(
    /is at 0% after .* goes on in AWS/,
  );
  await expect(wait([refresh("InProgress")], { abort: true })).rejects.toThrow(
    /Interrupted .* goes on in AWS/,
  );
});

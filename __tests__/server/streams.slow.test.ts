import { LIMITS } from "../../src/server/limits";
import { until } from "../helpers/run";
import { READ, serve } from "./support";

afterEach(() => jest.restoreAllMocks());

async function withRun() {
  const server = await serve();
  const { id } = await server.client.json("stages/dev/drift", {});
  return { ...server, id, events: `runs/${id}/events`, job: await server.jobOf({ id }) };
}

test("a stream resumes after any event, and text in an event stays text", async () => {
  const { client, id, events, job } = await withRun();
  const text = `a\n\nid: 9\r\ndata: ${"镜像".repeat(9000)}`;
  job.tell({ type: "message", level: "info", text });
  job.finish({});
  const heard = await client.follow(id, 1);
  expect(heard.map((event) => [event.id, event.text ?? event.run.status])).toEqual([
    [1, "queued"],
    [2, "running"],
    [3, text],
    [4, "succeeded"],
  ]);
  expect((await client.send(events, undefined, { "last-event-id": "x" })).status).toBe(400);
});

test("a reader that stalls holds up nobody, and misses nothing", async () => {
  const { client, id, events, job } = await withRun();
  const stalled = await client.send(events);
  // More than the sockets' buffers hold.
  for (let count = 0; count < 1000; count++)
    job.tell({ type: "message", level: "info", text: "x".repeat(16_000) });
  job.finish({});
  expect(await client.follow(id)).toHaveLength(1003);
  expect((await stalled.text()).match(/^id: /gm)).toHaveLength(1003);
});

test("a quiet stream gets heartbeats", async () => {
  jest.replaceProperty(LIMITS, "heartbeatSeconds", 0.01);
  const { client, events } = await withRun();
  let text = "";
  for await (const chunk of (await client.send(events)).body)
    if ((text += Buffer.from(chunk)).includes(": heartbeat")) break;
  expect(text).toContain("\n\n: heartbeat\n\n");
});

test("streams have a limit, and one that is closed or never read frees its place", async () => {
  jest.replaceProperty(LIMITS, "streams", 1);
  const { client, events, status, raw } = await withRun();
  expect((await raw("HEAD", `/api/v1/${events}`, { token: READ })).status).toBe(200);
  const first = await client.send(events);
  expect([first.status, await status(events)]).toEqual([200, 429]);
  await first.body.cancel();
  await until(async () => (await status(events)) === 200, "the place to be free");
});

import { installed } from "../../helpers/hosts";
import { download, python, recorded, serve } from "./programs";
import { roles, stage, wiring } from "./support";

async function register(answer, { running = true } = {}) {
  const [manager, worker] = [await serve(answer), await serve(() => [404, null])];
  if (!running) worker.close();
  const config = installed(roles.worker(stage(), { ...wiring, managerHost: `127.0.0.1:${manager.port}` }));
  const text = `${config["worker.conf"]}\n[server]\nhostname = "127.0.0.1"\nlisten_port = ${worker.port}\n`;
  const result = await python(download({ ...config, "worker.conf": text }), "lib/register.py", "worker.conf");
  return { ...result, requests: manager.requests, url: `${worker.url}/` };
}

test("a running worker registers under its name and address", async () => {
  const { status, requests, url } = await register((_, body) => [200, { ...recorded("register"), ...body }]);
  expect(status).toBe(0);
  expect(requests).toEqual([{ route: "POST /workers", body: { id: "worker-1", url } }]);
});

test.each([
  ["a load balancer's 503", [503, "unavailable"]],
  ["a 200 that names no worker", [200, recorded("ping")]],
])("%s is not taken for success", async (_, answer) => {
  expect(await register(() => answer)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("could not register"),
  });
});

test("a replacement that is not running yet leaves the name to its predecessor", async () => {
  expect(await register(() => [200, {}], { running: false })).toMatchObject({ status: 0, requests: [] });
});

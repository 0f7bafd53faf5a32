import { rmSync } from "node:fs";
import { join } from "node:path";
import { appWith, from, running } from "../toolkit/engine/support";
import { accessibilityViolations, scrollsSideways, visit } from "../helpers/browser";
import { folderWith } from "../helpers/folders";
import { serveIn } from "../helpers/serve";

const APPLY = "a+token/that-may-apply=";
const READ = "a-token-that-may-only-read";
const HOSTILE = `</script><img src=x onerror=alert(1)>`;
const PHONE = { viewport: { width: 360, height: 740 }, colorScheme: "dark" } as const;

const cleanUps = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0)) await cleanUp();
});

/** Serves an app. `held` is a resource whose creation lasts until `release` is called. */
async function serve(stacksWith) {
  const gate = join(folderWith({ gate: "" }), "gate");
  const release = () => rmSync(gate, { force: true });
  const app = appWith(stacksWith(running(`while [ -e ${gate} ]; do sleep 0.1; done`)));
  const copy = `cp -R ${app.folder}/manifest.json ${app.folder}/stacks "$CDKTF_OUTDIR"`;
  const cwd = folderWith({ "cdktf.json": JSON.stringify({ app: copy }) });
  const env = { ...process.env, MIRRORFORM_APPLY_TOKEN: APPLY, MIRRORFORM_READ_TOKEN: READ };
  cleanUps.push(release);

  const listen = async (port) => {
    const server = await serveIn(cwd, { env, port });
    cleanUps.push(server.stop);
    return server;
  };
  const { child, url } = await listen("0");
  const crash = () => new Promise((resolve) => child.once("exit", resolve).kill("SIGKILL"));
  return { app, origin: url.origin, release, crash, restart: () => listen(url.port) };
}

async function open(url, options?) {
  const visited = await visit(url, options);
  visited.page.setDefaultTimeout(120_000);
  return visited;
}

const button = (page, name) => page.getByRole("button", { name, exact: true });
const reaches = (page, outcome) => page.locator("h1").getByText(outcome, { exact: true }).waitFor();
const step = (page, address) => page.locator(".steps .row", { hasText: address });
const toStage = (page) => page.getByRole("navigation").getByRole("link").click();

async function plan(page, name = "Plan") {
  await button(page, name).press("Enter");
  await page.getByRole("form", { name: "Approval" }).waitFor();
}

async function expectUsable(page) {
  expect(await accessibilityViolations(page)).toEqual([]);
  expect(await scrollsSideways(page)).toBe(false);
}

test("a plan is made, reviewed, approved and followed to its end, and a read-only token only watches", async () => {
  const { app, origin, release } = await serve((held) => ({
    base: {
      resources: { named: { for_each: { [HOSTILE]: 1 }, input: HOSTILE } },
      outputs: { motto: HOSTILE, password: { value: "hunter2", sensitive: true } },
    },
    web: { needs: ["base"], resources: { host: { ...held, input: from("base", "motto") } } },
  }));
  const { page, requests, problems } = await open(`${origin}/#token=${APPLY}`);
  await page.locator(".drawing").getByText("not deployed", { exact: true }).first().waitFor();
  expect(page.url()).toBe(`${origin}/`);

  await plan(page);
  expect(await page.getByRole("form").textContent()).toContain("2 to add");
  await button(page, "Collapse all").click();
  await page.locator(".drawing a.create").first().press("Enter");
  expect(await page.locator(".change[open] summary code").allTextContents()).toEqual([
    `terraform_data.named["${HOSTILE}"]`,
  ]);
  await expectUsable(page);

  const reader = (await open(page.url(), PHONE)).page;
  await reader.getByLabel("Token").fill("not-the-token");
  await reader.keyboard.press("Enter");
  expect(await reader.getByRole("alert").textContent()).toContain("doesn't accept this token");
  await expectUsable(reader);
  await reader.getByLabel("Token").fill(` ${READ} `);
  await reader.keyboard.press("Enter");
  await reader.locator(".change[open] summary code").first().waitFor();
  const buttons = () => reader.getByRole("button").allTextContents();
  expect(await buttons()).toEqual(["Sign out", "Expand all", "Collapse all"]);
  await expectUsable(reader);
  expect(app.deployed("base")).toEqual([]);

  await button(page, "Approve and apply").press("Enter");
  await step(page, "terraform_data.host").getByText("creating").waitFor();
  await page.reload();
  await step(page, "terraform_data.host")
    .getByText(/^[1-9]\w*s$/)
    .waitFor();
  await reader.getByRole("link", { name: "its apply" }).click();
  await step(reader, "terraform_data.host").getByText("creating").waitFor();
  expect(await buttons()).not.toContain("Cancel run");
  await expectUsable(reader);
  await toStage(reader);

  release();
  await reaches(page, "succeeded");
  await page.locator(".progress .busy").first().waitFor({ state: "detached" });
  expect(await page.locator(".progress .tag").allTextContents()).toEqual(["applied", "applied"]);
  expect([app.deployed("base"), app.deployed("web")]).toEqual([["named"], ["host"]]);
  await expectUsable(page);

  await reader.getByText("2 resources in 2 stacks").waitFor();
  await reader.getByText("(sensitive value)").waitFor();
  expect(await reader.locator(".drawing .same").count()).toBe(2);
  expect(await reader.locator("dd").allTextContents()).toEqual([HOSTILE, "(sensitive value)"]);
  expect(await buttons()).toEqual(["Sign out"]);
  await expectUsable(reader);

  // The first answer breaks off inside an event, after the first resource has begun.
  const resumedFrom = [];
  let lastWhole;
  await page.route("**/events", async (route) => {
    resumedFrom.push(route.request().headers()["last-event-id"]);
    if (lastWhole) return route.continue();
    const all = await (await route.fetch()).text();
    const body = all.slice(0, all.indexOf("resource-ended"));
    lastWhole = [...body.slice(0, body.lastIndexOf("\n\n")).matchAll(/^id: ?(\d+)/gm)].at(-1)[1];
    return route.fulfill({ contentType: "text/event-stream", body });
  });
  await page.reload();
  await page.locator(".progress").getByText("applied").nth(1).waitFor();
  expect(resumedFrom).toEqual([undefined, lastWhole]);
  expect(await page.locator(".progress .tag").allTextContents()).toEqual(["applied", "applied"]);

  expect(await page.locator("img").count()).toBe(0);
  expect(requests.filter((url) => !url.startsWith(`${origin}/`))).toEqual([]);
  // The page itself comes as the body of a 401.
  expect(problems.filter((problem) => !problem.includes("status of 401"))).toEqual([]);
});

test("losing data and destroying each take a confirmation, and a stale plan is refused in words", async () => {
  const { app, origin } = await serve(() => ({
    base: { resources: { disk: { lifecycle: { prevent_destroy: true } } } },
  }));
  const { page } = await open(`${origin}/#token=${APPLY}`);
  await plan(page);
  const early = page.url();
  await page.goBack();
  await plan(page);
  await button(page, "Approve and apply").click();
  await reaches(page, "succeeded");

  await page.goto(early);
  await button(page, "Approve and apply").click();
  expect(await page.getByRole("alert").textContent()).toMatch(/plan again/i);

  await toStage(page);
  await plan(page, "Plan to destroy");
  const approve = button(page, "Approve and destroy");
  await page.getByLabel("Type all to confirm").fill("all");
  expect(await approve.isDisabled()).toBe(true);
  await page.getByLabel("Lose the data in 1 resource").check();
  await page.getByLabel("Type all to confirm").fill("al");
  expect(await approve.isDisabled()).toBe(true);
  await expectUsable(page);
  await page.getByLabel("Type all to confirm").fill("all");
  await approve.click();
  await reaches(page, "succeeded");
  expect(app.deployed("base")).toEqual([]);
});

test("a second apply is refused in words, and what fails, is cancelled or is cut short by a crash is marked", async () => {
  const { origin, crash, restart } = await serve((held) => ({
    base: { resources: { host: held } },
    faulty: { resources: { job: running("echo $((6 * 7)) is wrong; exit 1") } },
  }));
  const { page } = await open(`${origin}/#token=${APPLY}`);
  const second = (await open(`${origin}/#token=${APPLY}`)).page;
  const applyUntilHeld = async () => {
    await plan(page);
    await button(page, "Approve and apply").click();
    await step(page, "terraform_data.host").getByText("creating").waitFor();
  };
  await plan(second);
  await applyUntilHeld();
  await step(page, "terraform_data.job").getByText("failed").waitFor();
  await page.getByRole("alert").getByText("42 is wrong").waitFor();
  await button(second, "Approve and apply").click();
  expect(await second.getByRole("alert").textContent()).toMatch(/is changing all. Wait for it/);

  await button(page, "Cancel run").click();
  await reaches(page, "cancelled");

  await toStage(page);
  await applyUntilHeld();
  await crash();
  await page.getByText("The server can't be reached.").waitFor();
  await restart();
  await reaches(page, "interrupted");
  expect(await page.locator(".busy").count()).toBe(0);
  await toStage(page);
  await page.getByText("cancelled").waitFor();
  expect(await page.locator(".rows .tag").first().textContent()).toBe("interrupted");
});

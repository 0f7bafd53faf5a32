import { readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { startPreview } from "../../src/operations/preview/preview";
import { loadSite } from "../../src/mirror/site/load";
import { accessibilityViolations, scrollsSideways, visit } from "../helpers/browser";
import { fixture, folderWith } from "../helpers/folders";

const HOSTILE = `</script><img src=x onerror=alert(1)> "'&amp; \${file("x")}`;
const IMAGE = "<img src=x onerror=alert(1)>.iso";
const NAMES = ["constructor", "debian", "hookfail", "live", "tiny"];
const POST = `# Moved <b>\n\n${HOSTILE} [a](javascript:alert(1)) ![b](http://127.0.0.1:9/b.png)\n\n| a |\n|--:|\n| 1 |\n`;
const PAGES = [
  "/",
  "/status/index.html",
  "/help/debian.html",
  "/zh/help/live.html",
  "/news/2026-01-31-moved.html",
  "/gone",
];

const root = folderWith({ "debian/README": "", [`live/${IMAGE}`]: "image", "static/tunasync.json": "[]" });
const statusFile = join(root, "static/tunasync.json");
const recorded = (name) => readFileSync(fixture("tunasync-api", `${name}.json`), "utf8");
const row = (name, age, more = {}) => ({
  name,
  status: "success",
  last_update_ts: Math.floor(Date.now() / 1000) - age,
  ...more,
});
const publish = (status) =>
  writeFileSync(statusFile, typeof status === "string" ? status : JSON.stringify(status));
let preview;

beforeAll(async () => {
  const mirror = (kind, more = {}) => ({ kind, upstream: "rsync://example.org/a/", every: "1h", ...more });
  const site = {
    name: "shop",
    portal: { title: "<i>Shop</i> & co", contact: "ops@example.org", news: "news" },
    mirrors: {
      constructor: mirror("files"),
      debian: { releases: ["trixie", "bookworm"] },
      hookfail: mirror("files", { description: HOSTILE.replace("$", "") }),
      live: mirror("iso"),
      tiny: mirror("pypi"),
    },
    stages: { dev: { account: "123456789012", region: "us-east-1" } },
  };
  const folder = folderWith({ "site.yaml": stringify(site), "news/2026-01-31-moved.md": POST });
  preview = await startPreview(loadSite(join(folder, "site.yaml")).stages[0], { root });
});
beforeEach(() => publish(recorded("jobs-paused-disabled-nameless")));
afterAll(() => preview?.stop());

const open = (path, options = {}) => visit(preview.url + path, options);
const shown = (page) => page.locator("tbody tr:visible th a").allTextContents();
const field = (page, name, key) =>
  page.locator(`[data-mirror="${name}"] [data-field="${key}"]`).textContent();
async function states(page) {
  await page.locator(".state").first().waitFor();
  return page.locator(".state").allTextContents();
}

test("each mirror is judged by its own schedule, and status text stays text", async () => {
  publish([
    row("debian", 600, { size: HOSTILE, next_schedule_ts: Date.now() / 1000 + 3.5 * 3600 }),
    row("hookfail", 0, { status: HOSTILE, last_update_ts: -62135596800 }),
    row("live", 3 * 86_400),
    row("tiny", 60, { status: "failed" }),
    row(HOSTILE, 0),
    null,
  ]);
  const { page, problems } = await open("/status/index.html");
  expect(await states(page)).toEqual([
    "Not reported",
    "Up to date",
    "Never synced",
    "Stale",
    "Last sync failed",
  ]);
  expect(await field(page, "live", "lastSuccess")).toBe("3 days ago");
  expect(await field(page, "debian", "nextRun")).toBe("in 3 hours");
  expect(await field(page, "debian", "size")).toBe(HOSTILE);
  expect(await page.locator("#totals li").count()).toBe(5);
  expect(problems).toEqual([]);
});

test("the manager's recorded answer is read, in Chinese too", async () => {
  const { page } = await open("/zh/index.html");
  expect((await states(page))[NAMES.indexOf("hookfail")]).toBe("从未同步");
  expect([await field(page, "tiny", "size"), await field(page, "hookfail", "size")]).toEqual(["9.00K", "–"]);
});

test.each([
  ["missing", () => rmSync(statusFile), "can't be read"],
  ["cut short", () => publish('[{"name":'), "can't be read"],
  ["the manager's error", () => publish(recorded("jobs-redis-down")), "can't be read"],
  ["old", () => utimesSync(statusFile, new Date(), new Date(Date.now() - 3.5 * 3600_000)), "3 hours ago"],
])("a status file that is %s makes no mirror look up to date", async (_, spoil, notice) => {
  spoil();
  const { page } = await open("/");
  expect(await states(page)).toEqual(NAMES.map(() => "Status unavailable"));
  expect(await page.locator("#notice").textContent()).toContain(notice);
});

test("the keyboard alone finds a mirror and opens its help", async () => {
  const { page } = await open("/");
  await page.keyboard.type("/PyPI");
  expect(await shown(page)).toEqual(["tiny"]);
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.waitForURL("**/help/tiny.html");
});

test("the copied commands name this site and the picked release", async () => {
  const { page } = await open("/help/debian.html", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByLabel("Release").first().selectOption("bookworm");
  await page.locator(".code:has(var) button").first().click();
  await page.getByText("Copied").waitFor();
  const copied = await page.evaluate("navigator.clipboard.readText()");
  expect(copied).toContain(`${preview.url}/debian`);
  expect(copied).toContain("bookworm");
  expect(copied).not.toMatch(/trixie|\{release\}/);
});

test("an installation image is linked under its own name", async () => {
  const { page, problems } = await open("/help/live.html");
  const link = await page.getByRole("link", { name: IMAGE }).getAttribute("href");
  expect(await (await fetch(preview.url + link)).text()).toBe("image");
  expect(problems).toEqual([]);
});

test("without JavaScript, the list and the commands can be read and no dead control shows", async () => {
  const { page } = await open("/", { javaScriptEnabled: false });
  expect(await shown(page)).toEqual(NAMES);
  expect(await page.locator("input:visible").count()).toBe(0);
  await page.getByRole("link", { name: "Set up debian" }).click();
  expect(await page.locator("main").innerText()).toMatch(/trixie[^]*bookworm/);
  expect(await page.locator("button:visible, select:visible").count()).toBe(0);
});

test.each([
  ["light", 1200],
  ["dark", 320],
])(
  "in %s at %d pixels, every page is accessible, fits, and loads only from this host",
  async (colorScheme, width) => {
    publish([row("debian", 0), row("live", 1e6), row("tiny", 0, { status: "failed" })]);
    const { page, requests, problems } = await open("/", { colorScheme, viewport: { width, height: 700 } });
    for (const path of PAGES) {
      await page.goto(preview.url + path);
      if (await page.locator("#notice").count()) await states(page);
      expect([path, await accessibilityViolations(page), await scrollsSideways(page)]).toEqual([
        path,
        [],
        false,
      ]);
      expect(await page.locator("main img, header i, a[href^=javascript]").count()).toBe(0);
    }
    expect(requests.filter((url) => !url.startsWith(`${preview.url}/`))).toEqual([]);
    expect(problems).toEqual([expect.stringContaining("404")]);
  },
);

test.each(["/gone", "/debian/gone.deb", "/debian/.hidden", "/help/", "/help/gone.html", "/static/gone"])(
  "%s gets the 404 page, as 404",
  async (path) => {
    const response = await fetch(preview.url + path);
    expect([response.status, response.headers.get("content-type")]).toEqual([
      404,
      "text/html; charset=utf-8",
    ]);
    expect(await response.text()).toContain("There is no such file here");
  },
);

test("mirrorz.json can be read from another origin, and its links lead somewhere", async () => {
  const response = await fetch(`${preview.url}/mirrorz.json?fresh`);
  expect(response.headers.get("access-control-allow-origin")).toBe("*");
  const { site, mirrors, info } = await response.json();
  const tiny = mirrors.find(({ cname }) => cname === "tiny");
  expect([site.url, tiny.status]).toEqual([preview.url, "S1798166766X1798170366"]);
  for (const path of [tiny.help, info[0].urls[0].url])
    expect((await fetch(site.url + path)).status).toBe(200);
});

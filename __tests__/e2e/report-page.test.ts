import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { BrowserContextOptions } from "playwright-core";
import { renderReport } from "../../src/operations/reports";
import type { StagePlan } from "../../src/toolkit/plan/model";
import { reviewPlan } from "../../src/toolkit/review/review";
import { accessibilityViolations, scrollsSideways, visit } from "../helpers/browser";
import { folderWith } from "../helpers/folders";
import { change, HOSTILE, richPlan, stackPlan, stagePlan, unchanged } from "../helpers/plans";

const show = (html: string, options?: BrowserContextOptions) =>
  visit(pathToFileURL(join(folderWith({ "plan.html": html }), "plan.html")).href, options);
const open = async (plan: StagePlan, options?: BrowserContextOptions) =>
  show(await renderReport(plan, "html"), options);

const FILE_SYSTEM = "module.files.aws_efs_file_system.this";

function hostilePlan() {
  const plan = richPlan();
  const named = stackPlan(HOSTILE, [
    change(`module.${HOSTILE}.terraform_data.a`, null, { input: "x".repeat(500) }),
  ]);
  return { ...plan, stage: `</title>${HOSTILE}`, stacks: [...plan.stacks, named] };
}

test("hostile text stays text, and the page asks for nothing but itself", async () => {
  const { page, requests, problems } = await open(hostilePlan());

  expect(await page.locator("h1").textContent()).toContain("<script>alert(1)</script>");
  expect(await page.locator("script").count()).toBe(1);
  expect(await page.locator("img, [onerror], a:not([href^='#'])").count()).toBe(0);
  expect(requests).toEqual([page.url()]);
  expect(problems).toEqual([]);
});

test("the browser would refuse a script that escaping had missed", async () => {
  const html = (await renderReport(richPlan(), "html")).replace(
    "<main>",
    "<main><script>document.title='ran'</script>",
  );
  const { page, problems } = await show(html);

  expect(await page.title()).toBe("Plan for prod");
  expect(problems).toEqual([expect.stringContaining("Content Security Policy")]);
});

test.each([
  ["light", 1200],
  ["dark", 1200],
  ["light", 375],
] as const)("the %s page is accessible at %i px, and doesn't scroll sideways", async (colorScheme, width) => {
  const { page } = await open(hostilePlan(), { colorScheme, viewport: { width, height: 800 } });

  expect(await accessibilityViolations(page)).toEqual([]);
  expect(await scrollsSideways(page)).toBe(false);
});

test("without JavaScript, what matters comes first and leads to its change", async () => {
  const { page } = await open(richPlan(), { javaScriptEnabled: false });

  expect(await page.locator("h2").allTextContents()).toEqual([
    "Data at risk",
    "Not known exactly",
    "Replacements",
    "Wider access",
    "Findings and waivers",
    "Effect on the mirror",
    "Cost, apart from storage and traffic",
    "Changes",
  ]);
  await page.getByRole("link", { name: FILE_SYSTEM }).first().click();
  expect(await page.locator(":target").innerText()).toMatch(
    /encrypted += false -> true # forces replacement/,
  );
  expect(await page.getByRole("searchbox").isVisible()).toBe(false);
});

test("the drawing has every resource, and every link has exactly one target", async () => {
  const review = reviewPlan(hostilePlan());
  const { page } = await open(hostilePlan());
  const nodes = review.stacks.flatMap((stack) => stack.nodes);
  const targets = await page.evaluate<number[]>(
    `[...document.querySelectorAll("a")].map((a) => document.querySelectorAll("[id='" + a.getAttribute("href").slice(1) + "']").length)`,
  );

  expect(new Set(targets)).toEqual(new Set([1]));
  expect(await page.locator(".drawing a .glyph").count()).toBe(nodes.filter(({ changed }) => changed).length);
  expect(await page.locator(".drawing .same").count()).toBe(nodes.filter(({ changed }) => !changed).length);
});

test("the filter narrows the changes, and a link followed by keyboard brings its change back", async () => {
  const { page } = await open(richPlan());
  await page.getByRole("button", { name: "Collapse all" }).click();
  await page.getByRole("searchbox").fill("sync ELASTICACHE");
  expect(await page.locator(".change:visible summary code").allTextContents()).toEqual([
    "aws_elasticache_replication_group.database",
  ]);

  await page.getByRole("link", { name: `replace ${FILE_SYSTEM}` }).focus();
  await page.keyboard.press("Enter");
  expect(await page.locator(":target").innerText()).toContain("forces replacement");
});

test("folded changes are printed in full", async () => {
  const { page } = await open(richPlan());
  const reason = page.locator(".forces").first();
  await page.getByRole("button", { name: "Collapse all" }).click();
  expect(await reason.isVisible()).toBe(false);

  await page.emulateMedia({ media: "print" });
  expect(await page.locator("#changes").innerText()).toContain("forces replacement");
});

test("nothing is called safe while a stack is blocked", async () => {
  const quiet = stackPlan("a", [unchanged("terraform_data.a")]);
  const blocked = stackPlan("b", [], { certainty: "blocked", reason: "no credentials" });
  const text = async (plan: StagePlan) => (await open(plan)).page.locator("main").innerText();

  expect(await text(stagePlan([quiet]))).toContain("No data at risk");
  expect(await text(stagePlan([quiet, blocked]))).not.toContain("No data at risk");
});

test("a thousand resources fit in a drawing of two screens", async () => {
  const resources = Array.from({ length: 200 }, (_, n) => change(`terraform_data.r${n}`, null, { input: n }));
  const stacks = [..."abcde"].map((name) =>
    stackPlan(name, resources, { dependencies: name === "a" ? [] : ["a"] }),
  );
  const { page } = await open(stagePlan(stacks));

  expect(await page.locator(".drawing .glyph").count()).toBe(1000);
  expect((await page.locator(".drawing").boundingBox())?.height).toBeLessThan(1600);
  expect(await scrollsSideways(page)).toBe(false);
});

test("the drawing of a mirror's five stacks fits beside the changes", async () => {
  const needs = { state: [], network: [], storage: ["network"], sync: ["storage"], delivery: ["storage"] };
  const stacks = Object.entries(needs).map(([name, dependencies]) => stackPlan(name, [], { dependencies }));
  const { page } = await open(stagePlan(stacks), { viewport: { width: 1200, height: 800 } });

  expect((await page.locator(".drawing").boundingBox())?.x).toBeGreaterThan(590);
});

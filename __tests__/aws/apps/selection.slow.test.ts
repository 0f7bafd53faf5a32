import { renderReport } from "../../../src";
import { apply, plan } from "../../../src/toolkit/engine";
import { narrow } from "../../../src/toolkit/engine/stacks/selection";
import { onlyApps } from "../../../src/operations/target";
import { approve, appWith, from, resultsOf } from "../../toolkit/engine/support";
import { folderWith } from "../../helpers/folders";
import { stackPlan, stagePlan } from "../../helpers/plans";

const stacks = {
  "dev-db": { outputs: { password: { value: "opensesame", sensitive: true } } },
  "dev-web": { needs: ["dev-db"], resources: { it: { input: from("dev-db", "password") } } },
};

test("an app that the stage lacks is refused, with a suggestion", () => {
  expect(() => onlyApps(appWith(stacks).target("dev"), ["wep"])).toThrow(
    'has no app "wep". Did you mean "web"?',
  );
});

test("a stack planned alone reads deployed values, and hides their secrets", async () => {
  const app = appWith(stacks);
  const only = (name) =>
    narrow(app.target("dev"), (each) => (each === name ? undefined : "It is as it was."));
  expect(resultsOf(await apply(only("dev-db"), { approve }))).toEqual({ "dev-db": "applied" });

  const out = folderWith();
  const planned = await plan(only("dev-web"), { out });
  expect(planned.stacks).toMatchObject([{ name: "dev-web", certainty: "exact" }]);
  expect(planned.leftOut).toEqual([{ name: "dev-db", reason: "It is as it was." }]);
  expect(JSON.stringify(planned)).not.toContain("opensesame");
  await expect(apply(only("dev-db"), { approve, plan: out })).rejects.toThrow(
    "The plan is for dev-web, not dev-db",
  );

  app.edit({ "dev-web": { needs: ["dev-db"], outputs: { host: from("dev-db", "host") } } });
  await expect(apply(only("dev-web"), { approve })).rejects.toThrow(
    "It reads host from dev-db, which has no such output yet.",
  );
});

test.each(["text", "markdown", "html", "json"])(
  "the %s report says what was left out, and why",
  async (format) => {
    const leftOut = [{ name: "dev-db", reason: "It is as it was." }];
    const report = await renderReport(stagePlan([stackPlan("dev-web")], { leftOut }), format);
    expect(report).toMatch(/dev-db[^]*It is as it was/);
    expect(report).toContain("No changes in the stacks that were planned.");
    expect(await renderReport(stagePlan([], { leftOut }), format)).toContain("No stack was planned.");
  },
);

import { stageToPreview } from "../../../src/operations/preview/preview";
import { mirror, stage } from "../../mirror/hosts/support";

const site = {
  stages: [
    stage({ name: "dev", mirrors: [mirror("tools", { kind: ["apt"] })] }),
    stage({ name: "prod", mirrors: [mirror("epel"), mirror("tools")] }),
  ],
};

test("without a stage, a preview has every stage's mirrors, once each", () => {
  expect(stageToPreview(site).mirrors).toEqual([mirror("epel"), mirror("tools", { kind: ["apt"] })]);
});

test("of two stages' mirrors whose names differ only by case, a preview has the first", () => {
  const stages = ["CRAN", "cran"].map((name) => stage({ name, mirrors: [mirror(name)] }));
  expect(stageToPreview({ stages }).mirrors).toEqual([mirror("CRAN")]);
});

test("a named stage brings only its own mirrors", () => {
  expect(stageToPreview(site, "dev")).toBe(site.stages[0]);
});

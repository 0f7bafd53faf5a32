import { stacksOfStage } from "../../../src/toolkit/engine/stacks/stages";
import { appWith } from "./support";

const names = (stacks) => stacks.map(({ name }) => name);

test("a stage is its own stacks, its state and what they need, and no stage with a longer name", () => {
  const target = appWith({
    "dev-web": { needs: ["dns"] },
    "dev-eu-web": {},
    dns: {},
    reports: { needs: ["dev-web"] },
    "state-dev": {},
    "state-dev-eu": {},
  }).target("dev");
  expect(names(target.stacks)).toEqual(["state-dev", "dns", "dev-web"]);
  expect(target.shared).toEqual(["dns"]);
  expect(names(target.dependants)).toEqual(["reports"]);
});

test("a cycle and a misspelt stage are named", () => {
  expect(() => appWith({ a: { needs: ["b"] }, b: { needs: ["a"] } }).target()).toThrow("a -> b -> a");
  expect(() => appWith({ "prod-web": {} }).target("prdo")).toThrow('Did you mean "prod"?');
});

test.each([
  ["prod", "network-dev network-prod web-prod products", "network-prod web-prod"],
  ["prod", "ShopProdDb ShopDevDb shop_prod_eu", "ShopProdDb shop_prod_eu"],
  ["prod", "web-prod web-pre-prod web-preprod", "web-prod"],
  ["pre-prod", "web-prod web-pre-prod", "web-pre-prod"],
  ["blue", "web-blue web-green state-blue state-green", "web-blue state-blue"],
  ["prod", "web-prod web-eu-prod state-prod state-eu-prod", "web-prod state-prod"],
  ["prod", "prod-web backup-of-prod", "prod-web"],
  ["prod", "dev-prod state-dev state-prod", "state-prod"],
])("the stage %s of %s is %s", (stage, all, own) => {
  expect(stacksOfStage(all.split(" "), stage)).toEqual(own.split(" "));
});

test("a word that spans stages is neither taken nor offered as one", () => {
  expect(() => stacksOfStage(["dev-network", "prod-network"], "network")).toThrow("one of: dev, prod.");
  expect(() => stacksOfStage(["network-dev", "network-prod"], "staging")).toThrow("one of: dev, prod.");
});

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

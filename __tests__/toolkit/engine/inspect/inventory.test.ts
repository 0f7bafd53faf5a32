import { outputs, type ResourceFilters, resources } from "../../../../src/toolkit/engine/inspect/inventory";
import { stackWith } from "./support";

const resource = (type: string, instance: object, module?: string) => ({
  mode: "managed",
  module,
  type,
  name: "a",
  instances: [instance],
});
const state = {
  version: 4,
  outputs: { url: { value: "x" }, key: { value: "k", sensitive: true }, copy: { value: "db://hunter22" } },
  resources: [
    resource("aws_vpc", { attributes: { id: "vpc-1", tags_all: { team: "a=b" } } }),
    resource("aws_subnet", { index_key: "a", attributes: { id: "subnet-1" } }, "module.net"),
    resource("secret", {
      attributes: { id: "hunter22", value: "hunter22" },
      sensitive_attributes: [[{ type: "get_attr", value: "value" }]],
    }),
    { ...resource("aws_region", {}), mode: "data" },
  ],
};
const withState = (name: string, text: string) => stackWith(name, {}, { "terraform.tfstate": text });
const target = { stage: "dev", stacks: [withState("one", JSON.stringify(state)), stackWith("two", {})] };

test.each<[ResourceFilters, string[]]>([
  [{}, ["aws_vpc.a", 'module.net.aws_subnet.a["a"]', "secret.a"]],
  [{ address: 'module.*["?"]' }, ['module.net.aws_subnet.a["a"]']],
  [{ types: ["aws_v*", "secret"] }, ["aws_vpc.a", "secret.a"]],
  [{ tags: ["team", "team=a=b"] }, ["aws_vpc.a"]],
  [{ tags: ["team=a"] }, []],
  [{ stacks: ["two"] }, []],
])("resources are filtered by %j", async (filters, addresses) => {
  expect((await resources(target, filters)).resources.map(({ address }) => address)).toEqual(addresses);
});

test("a misspelt stack is refused with a suggestion", async () => {
  await expect(resources(target, { stacks: ["onee"] })).rejects.toThrow('Did you mean "one"?');
});

test("sensitive values, and copies of them, are masked", async () => {
  expect((await outputs(target)).outputs).toEqual({
    one: { url: "x", key: { $sensitive: true }, copy: { $sensitive: true } },
  });
  expect(JSON.stringify(await resources(target))).not.toContain("hunter22");
});

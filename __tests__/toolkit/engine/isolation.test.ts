import { join } from "node:path";
import { destinationsOf } from "../../../src/toolkit/engine/workspace/kept-files";
import { locksOn } from "../../../src/toolkit/engine/states/locks";
import { updateReceipt } from "../../../src/toolkit/engine/states/receipts";
import { readState } from "../../../src/toolkit/engine/states/read";
import { initializedBackend, stacksBeside, strayStates } from "../../../src/toolkit/engine/states/former";
import { withBackend } from "../../../src/toolkit/engine/states/address";
import { rescueLocationOf } from "../../../src/toolkit/engine/states/rescued";
import { selectTarget } from "../../../src/toolkit/engine/target";
import { configurationForCopy } from "../../../src/toolkit/engine/workspace";
import { filesIn, folderWith } from "../../helpers/folders";

const STATE = JSON.stringify({ version: 4, serial: 1, outputs: { x: { value: 1 } } });

/** A deployed and locked stack, as a real run and as an isolated one sees it. */
function stackWith(backend: object = { local: { path: "../../shop.tfstate" } }) {
  const project = folderWith({
    "cdktf.json": '{ "projectId": "00000000-0000-0000-0000-000000000000" }',
    "manifest.json": JSON.stringify({ stacks: { shop: { workingDirectory: "stacks/shop" } } }),
    "stacks/shop/cdk.tf.json": JSON.stringify({ terraform: { backend } }),
    "stacks/shop/.terraform/terraform.tfstate": '{ "backend": { "type": "http", "config": {} } }',
    "shop.tfstate": STATE,
    ".shop.tfstate.lock.info": "{}",
  });
  const isolation = { folder: folderWith(), name: "the trial" };
  const [real] = selectTarget(project).stacks;
  const [isolated] = selectTarget(project, undefined, { isolation }).stacks;
  return { project, folder: isolation.folder, real, isolated };
}

test("an isolated stack sees none of the project's states, locks and earlier backends", async () => {
  const { project, real, isolated } = stackWith();
  const former = { type: "local", settings: { path: join(project, "shop.tfstate") } };
  const seenBy = async (stack) => [
    (await readState(stack, {})).deployed,
    (await readState(stacksBeside(stack)[0], {})).deployed,
    (await withBackend(stack, former, (other) => readState(other, {}))).deployed,
    (await locksOn(stack)).length > 0,
    initializedBackend(stack).length > 0,
    (await strayStates(stack, true)).length > 0,
  ];
  expect(await seenBy(real)).not.toContain(false);
  expect(await seenBy(isolated)).not.toContain(true);
});

test("an isolated stack writes its state, its receipt and its files apart from the real ones", async () => {
  const { project, folder, isolated } = stackWith();
  const before = filesIn(project);
  await updateReceipt(isolated, { deployed: true });
  expect(filesIn(project)).toEqual(before);
  expect(configurationForCopy(isolated).terraform.backend.local.path).toBe(
    join(folder, "state", project, "shop.tfstate"),
  );
  expect(destinationsOf(isolated).real).toBeUndefined();
  expect(rescueLocationOf(isolated).folders).toHaveLength(1);
});

test("an isolated stack is refused a backend that has no stand-in", () => {
  const { real, isolated } = stackWith({ http: {} });
  expect(() => configurationForCopy(real)).not.toThrow();
  expect(() => configurationForCopy(isolated)).toThrow("which the trial can't stand in for");
});

import { addressesIn, currentAddresses, listedAddresses, vanished } from "../../scripts/addresses";
import { folderWith } from "../helpers/folders";

test("no address in stacks/addresses.txt has vanished without a move, and every new one is listed", async () => {
  const current = await currentAddresses();
  expect(vanished(listedAddresses(), current)).toEqual([]);
  expect(current.present.filter((address) => !listedAddresses().includes(address))).toEqual([]);
});

test("a rename is noticed, inside a module too, unless a moved block accounts for it", async () => {
  const folder = folderWith({
    "cdk.tf.json": JSON.stringify({
      module: { disk: { source: "./disk" } },
      moved: [{ from: "module.volume", to: "module.disk" }],
    }),
    "disk/main.tf": `resource "a" "new" {}\nmoved {\n from = a.old[0]\n to = a.new\n}\n`,
  });
  const listed = [
    "module.disk.a.new",
    "module.disk.a.old",
    "module.disk.a.older",
    "module.volume.a.old",
    "a.b",
  ];
  expect(vanished(listed, await addressesIn(folder, ""))).toEqual(["module.disk.a.older", "a.b"]);
});

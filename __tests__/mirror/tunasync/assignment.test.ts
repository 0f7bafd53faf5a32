import { mirrorsOfWorker } from "../../../src/mirror/tunasync/assignment";
import { mirror, stage } from "../hosts/support";

const mirrors = Array.from({ length: 200 }, (_, index) => mirror(`mirror-${index}`));

function shares(count, list = mirrors) {
  const from = stage({ count, mirrors: list });
  return Array.from({ length: count }, (_, index) =>
    mirrorsOfWorker(from, index + 1).map(({ name }) => name),
  );
}

test("every mirror has exactly one worker, and shares are about even", () => {
  expect(shares(4).flat().sort()).toEqual(mirrors.map(({ name }) => name).sort());
  for (const share of shares(4)) expect(share.length).toBeGreaterThan(35);
});

test.each([1, 2, 5])("adding a worker to %i moves mirrors only to the new one", (count) => {
  const after = shares(count + 1);
  const moved = after.pop();
  expect(after).toEqual(shares(count).map((share) => share.filter((name) => !moved.includes(name))));
});

test("adding a mirror moves no other", () => {
  const after = shares(3, [mirror("added"), ...mirrors]);
  expect(after.map((share) => share.filter((name) => name !== "added"))).toEqual(shares(3));
});

test("a pinned mirror goes to its worker", () => {
  const pinned = mirrors.map((each) => ({ ...each, worker: 2 }));
  expect(shares(3, pinned).map((share) => share.length)).toEqual([0, 200, 0]);
});

test("mirrors stay on the workers that earlier releases gave them", () => {
  const names = ["debian", "ubuntu", "epel", "pypi", "alpine", "CRAN"];
  const found = shares(
    5,
    names.map((name) => mirror(name)),
  );
  expect(names.map((name) => found.findIndex((share) => share.includes(name)) + 1)).toEqual([
    4, 4, 4, 4, 5, 3,
  ]);
});

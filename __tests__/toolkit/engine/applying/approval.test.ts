import { beyondApproval } from "../../../../src/toolkit/engine/applying/approval";

const planOf = (change) => ({
  resource_changes: change ? [{ address: "a.b", mode: "managed", type: "a", change }] : [],
});
const create = (after, after_unknown = {}) => ({ actions: ["create"], before: null, after, after_unknown });
const update = (before, after, after_unknown = {}) => ({ actions: ["update"], before, after, after_unknown });
const replace = (...sides) => ({ ...update(...sides), actions: ["delete", "create"] });

test.each([
  ["an unknown that becomes known", create({}, { x: true }), create({ x: 1 })],
  ["a set in another order", create({ x: ["a", null] }, { x: [false, true] }), create({ x: ["0", "a"] })],
  ["an update instead of a replacement", replace({ x: 1 }, {}, { x: true }), update({ x: 1 }, { x: 2 })],
  [
    "no change after all",
    update({ x: 1 }, {}, { x: true }),
    { ...update({ x: 1 }, { x: 1 }), actions: ["no-op"] },
  ],
])("%s is within the approval", (_, approved, actual) => {
  expect(beyondApproval(planOf(approved), planOf(actual))).toEqual([]);
});

test.each([
  ["a new address", undefined, create({}), "a.b would be created, and wasn't in the preview"],
  ["a graver action", update({}, {}), replace({}, {}), "a.b would be replaced, not updated"],
  ["another value", create({ x: "one" }), create({ x: "two" }), "a.b.x differs from the preview"],
  [
    "a known list in another order",
    create({ x: [1, 2] }),
    create({ x: [2, 1] }),
    "a.b.x differs from the preview",
  ],
  [
    "a known value that becomes unknown",
    create({ x: 1 }),
    create({}, { x: true }),
    "a.b.x differs from the preview",
  ],
  [
    "a change to what was to stay",
    update({ x: 1, y: 1 }, { x: 2, y: 1 }),
    update({ x: 1, y: 5 }, { x: 2, y: 1 }),
    "a.b.y differs from the preview",
  ],
])("%s is beyond it", (_, approved, actual, difference) => {
  expect(beyondApproval(planOf(approved), planOf(actual))).toEqual([difference]);
});

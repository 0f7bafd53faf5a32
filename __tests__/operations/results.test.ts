import { failureOf } from "../../src/operations/results";

const ended = (...results: string[]) => ({
  succeeded: false,
  stacks: results.map((result, index) => ({ stack: `s${index}`, result, reason: "Why." })),
});

test("a run that failed names each stack that failed or was skipped", () => {
  expect(failureOf(ended("applied", "failed", "skipped"))).toEqual({
    code: "terraform-failed",
    problems: [{ message: "s1 failed: Why." }, { message: "s2 was skipped: Why." }],
  });
});

test.each([[["interrupted"]], [["interrupted", "skipped"]]])(
  "a run that ends in %j is interrupted",
  (results) => {
    expect(failureOf(ended(...results))).toMatchObject({
      code: "interrupted",
      problems: [expect.anything()],
    });
  },
);

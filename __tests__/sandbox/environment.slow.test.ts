import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { shellCommands } from "../../src/sandbox/environment";

test("a shell that takes the printed commands has the sandbox's environment", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a '\"$`\\!\n*~;#=é") });
  fc.assert(
    fc.property(text, (value) => {
      const env = { AWS_PROFILE: "real" };
      const script = `${shellCommands(env, { VALUE: value })} printf %s "$AWS_PROFILE$VALUE"`;
      expect(execFileSync("/bin/sh", ["-c", script], { env, encoding: "utf8" })).toBe(value);
    }),
    { seed: 1, numRuns: 50 },
  );
});

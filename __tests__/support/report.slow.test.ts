import { packagePath } from "../../src/support/package";
import { run } from "../helpers/run";

test("work that waits for something that can no longer happen does not pass for a success", async () => {
  const script = "require(process.argv[1]).reportErrors(() => new Promise(() => {}))";
  expect(await run([process.execPath, "-e", script, packagePath("dist/src/index.js")])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("stopped before its end"),
  });
});

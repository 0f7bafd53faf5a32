import { Client } from "../../scripts/bench/crowd";
import * as schemas from "../../src/server/schemas";
import { packagePath } from "../../src/support/package";
import { startSandbox } from "../../src/sandbox/sandbox";
import { fixture, folderWith } from "../helpers/folders";
import { mirrorform, succeed } from "../helpers/run";
import { serveIn } from "../helpers/serve";

const TOKEN = "a-reading-token-for-the-tests";

test("the command line, the API and the server give one status, with each mirror's freshness", async () => {
  const sandbox = await startSandbox();
  const cwd = folderWith();
  const env = { ...sandbox.env, MIRRORFORM_SITE: fixture("sites/small.yaml"), MIRRORFORM_READ_TOKEN: TOKEN };
  const server = await serveIn(cwd, { env });
  try {
    const printed = JSON.parse(
      (await mirrorform(["status", "--stage", "dev", "--json"], { cwd, env })).stdout,
    );
    expect(printed.mirrors[0]).toMatchObject({ state: "unavailable" });

    const script = `require(process.argv[1]).status({ stage: "dev" }).then((found) => console.log(JSON.stringify(found)))`;
    expect(JSON.parse(await succeed([process.execPath, "-e", script, packagePath()], { cwd, env }))).toEqual(
      printed,
    );

    const served = await new Client(server.url.href, TOKEN).json("stages/dev/stacks");
    expect(served).toMatchObject(printed);
    expect(schemas.Stacks.parse(served)).toEqual(served);
  } finally {
    server.child.kill("SIGTERM");
    await Promise.all([server.done, sandbox.stop()]);
  }
});

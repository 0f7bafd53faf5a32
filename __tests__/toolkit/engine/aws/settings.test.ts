import { s3 } from "../../../../src/toolkit/engine/aws/clients";
import { stateLocation } from "../../../../src/toolkit/engine/aws/settings";
import { appWith } from "../support";

test.each([
  { endpoints: { s3: "http://127.0.0.1:9000" }, use_path_style: true },
  { endpoint: "http://127.0.0.1:9000", force_path_style: true },
])("a backend's own endpoint is used, in either of Terraform's spellings: %j", async (settings) => {
  const app = appWith({ web: {} }, () => ["s3", { bucket: "b", key: "k", region: "us-east-1", ...settings }]);
  const { config } = await s3(stateLocation(app.target().stacks[0]));
  expect(await config.endpoint()).toMatchObject({ hostname: "127.0.0.1", port: 9000 });
  expect(config.forcePathStyle).toBe(true);
});

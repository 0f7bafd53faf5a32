import { sandboxIsolation } from "../../../../src/sandbox/folder";
import type { Sandbox } from "../../../../src/sandbox/sandbox";
import { folderWith } from "../../../helpers/folders";

export function stackWith(name: string, configuration: object, files: Record<string, string> = {}) {
  const folder = folderWith({ "cdk.tf.json": JSON.stringify(configuration), ...files });
  return { name, folder, dependencies: [], isolation: sandboxIsolation() };
}

/** Points this process's AWS clients at an emulator for as long as the test file runs. */
export function useSandbox() {
  const held = {} as { sandbox: Sandbox };
  const original = process.env;
  beforeAll(async () => {
    const { startSandbox } = await import("../../../../src/sandbox/sandbox");
    held.sandbox = await startSandbox();
    process.env = { ...held.sandbox.env, AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true" };
  });
  afterAll(async () => {
    process.env = original;
    await held.sandbox.stop();
  });
  return held;
}

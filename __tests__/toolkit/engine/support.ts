import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sandboxIsolation } from "../../../src/sandbox/folder";
import { selectTarget } from "../../../src/toolkit/engine/target";
import { folderWith } from "../../helpers/folders";

export const approve = async () => true;

/** What a stack of `appWith` reads from another. */
export const from = (stack, output) => `\${data.terraform_remote_state.${stack}.outputs.${output}}`;

/** A resource that runs a shell command when it is created. */
export const running = (command, more = {}) => ({ provisioner: [{ "local-exec": { command } }], ...more });

/**
 * A synthesized app with no provider. Each stack is `{ needs, resources, outputs }`, and its resources are
 * `terraform_data`. `backend` gives a stack's `[type, settings]`; without it the state is local.
 */
export function appWith(stacks, backend?) {
  const folder = folderWith();
  const stateFile = (name) => join(folder, `${name}.tfstate`);
  const backendOf = backend ?? ((name) => ["local", { path: stateFile(name) }]);
  const entries = (object, map) =>
    Object.fromEntries(Object.entries(object).map(([key, item]) => [key, map(item, key)]));

  const write = (current) => {
    const listed = entries(current, ({ needs = [], resources, outputs }, name) => {
      const sources = needs.map((other) => [
        other,
        { backend: backendOf(other)[0], config: backendOf(other)[1] },
      ]);
      const configuration = {
        terraform: { backend: Object.fromEntries([backendOf(name)]) },
        data: needs.length > 0 ? { terraform_remote_state: Object.fromEntries(sources) } : undefined,
        resource: resources && { terraform_data: resources },
        output: outputs && entries(outputs, (value) => (value.sensitive ? value : { value })),
      };
      mkdirSync(join(folder, "stacks", name), { recursive: true });
      writeFileSync(join(folder, "stacks", name, "cdk.tf.json"), JSON.stringify(configuration));
      return { workingDirectory: `stacks/${name}`, dependencies: needs };
    });
    writeFileSync(join(folder, "manifest.json"), JSON.stringify({ stacks: listed }));
  };
  write(stacks);
  return {
    folder,
    target: (stage?) => selectTarget(folder, stage, { isolation: sandboxIsolation() }),
    edit: (changed) => write({ ...stacks, ...changed }),
    /** The names of the resources in a stack's local state. */
    deployed: (name) =>
      existsSync(stateFile(name))
        ? JSON.parse(readFileSync(stateFile(name), "utf8"))
            .resources.filter(({ mode }) => mode === "managed")
            .map((resource) => resource.name)
        : [],
  };
}

export const resultsOf = ({ stacks }) =>
  Object.fromEntries(stacks.map(({ stack, result }) => [stack, result]));
export const certaintiesOf = ({ stacks }) =>
  Object.fromEntries(stacks.map(({ name, certainty }) => [name, certainty]));

import { cpSync, existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Construct } from "constructs";
import { UserError } from "../../support/errors";
import type { App } from "../../mirror/site/resolve/apps";
import type { Stage } from "../../mirror/site/model";
import { type StackJson, type StackOutput, StageStack } from "../base/stack";
import type { AppModule } from "./module";
import type { Providers } from "./providers";

/** What tools leave in a module's folder, and the values that it was once tried with, which may be secret. */
const NOT_SOURCE =
  /^(\.git|\.terraform|\.mirrorform|cdktf\.out|node_modules)$|\.tfstate($|\.)|(^terraform|\.auto)\.tfvars(\.json)?$/;

export interface ModuleCall {
  readonly module: AppModule;
  readonly inputs: Readonly<Record<string, unknown>>;
  readonly providers: Providers;
}

/** One module of the site file, as a stack. It is empty until `synthesize` has read that module. */
export class AppStack extends StageStack {
  call?: ModuleCall;

  constructor(
    scope: Construct,
    stage: Stage,
    readonly app: App,
  ) {
    super(scope, stage, app.name);
  }

  override get outputs(): readonly StackOutput[] {
    return this.call?.module.outputs ?? [];
  }

  // As plain JSON, since cdktf drops empty blocks such as azurerm's `features {}`.
  protected override complete(config: StackJson): StackJson {
    if (!this.call) {
      throw new UserError("invalid-argument", {
        message: `The module of the app "${this.part}" has not been read.`,
        fix: "Build a site that has apps inside mirrorform's synthesize(), instead of calling app.synth().",
        at: this.app.at,
      });
    }
    const { module, inputs, providers } = this.call;
    const name = this.part.replaceAll("-", "_");
    const [stageAws] = config.provider?.aws as object[];
    const blocks = new Map<string, object[]>();
    for (const { provider, isAws, settings } of providers.blocks)
      blocks.set(provider, [...(blocks.get(provider) ?? []), { ...(isAws && stageAws), ...settings }]);
    const outputs = module.outputs.map(({ name: output, description, sensitive }): [string, object] => [
      output,
      { value: `\${module.${name}.${output}}`, description, ...(sensitive && { sensitive }) },
    ]);
    return {
      ...config,
      terraform: { ...config.terraform, required_providers: section(providers.required) },
      provider: section(blocks),
      module: { [name]: { ...module.call, providers: section(providers.passed), ...inputs } },
      output: section(outputs),
    };
  }

  protected override copyModules(folder: string): void {
    for (const { from, to, except = [] } of this.call?.module.copies ?? []) {
      const skipped = except.map((name) => join(from, name));
      cpSync(from, join(folder, to), {
        recursive: true,
        dereference: true,
        filter: (path) =>
          path === from || (!NOT_SOURCE.test(basename(path)) && !skipped.includes(path) && existsSync(path)),
      });
    }
  }
}

/** Terraform refuses a section with nothing in it. */
function section(entries: Iterable<readonly [string, unknown]>): Record<string, unknown> | undefined {
  const all = [...entries];
  return all.length > 0 ? Object.fromEntries(all) : undefined;
}

import type { TerraformStack } from "cdktf";
import { asRefusal, type Problem, UserError } from "../../support/errors";
import { suggest } from "../../support/suggest";
import { limitProblems } from "../../mirror/site/load";
import { quote } from "../../support/secrets/names";
import { type StackOutput, StageStack } from "../base/stack";
import { type AppModule, loadModule } from "./module";
import { readProviders } from "./providers";
import { AppStack } from "./stack";
import { type Refer, ValueReader } from "./values";

const REFERENCE = /^[\w-]+(\.[\w-]+)+$/;

type Modules = ReadonlyMap<StageStack, AppModule>;

/** Reads each app's module and checks the site file against it, or throws one `UserError` with all the mistakes. */
export async function wireApps(stacks: readonly AppStack[]): Promise<void> {
  const failures: UserError[] = [];
  const modules = new Map<AppStack, AppModule>();
  const loaded = new Map<string, Promise<AppModule>>();
  for (const stack of stacks) {
    const key = JSON.stringify([stack.part, stack.app.source]);
    const loading = loaded.get(key) ?? loadModule(stack.app);
    loaded.set(key, loading);
    try {
      modules.set(stack, await loading);
    } catch (error) {
      failures.push(asRefusal(error));
    }
  }

  const problems = failures.flatMap((failure) => failure.problems);
  for (const [stack, module] of modules) {
    const { app } = stack;
    const values = new ValueReader(referencesFrom(stack, modules, problems), problems);
    const inputs = values.fields(app.inputs, module.variables, {
      owner: `The module of "${app.name}"`,
      noun: "input",
    });
    stack.call = { module, inputs, providers: readProviders(app, module.use, values, problems) };
  }
  if (problems.length > 0)
    throw new UserError(failures[0]?.code ?? "invalid-module", limitProblems(problems));
}

/** Returns what resolves an app's references to the other stacks of its stage: the mirror's, an app's, or one from `main.ts`. */
function referencesFrom(stack: AppStack, modules: Modules, problems: Problem[]): Refer {
  const siblings = stack.node.root.node
    .findAll()
    .filter((each): each is StageStack => each instanceof StageStack && each.stage === stack.stage);
  const parts = siblings.map(({ part }) => part);

  return (text, at) => {
    const refuse = (message: string, fix: string): undefined => void problems.push({ message, fix, at });
    if (!REFERENCE.test(text))
      return refuse(`${quote(text)} names no output.`, "Write it like delivery.url.");
    const [part = "", name = "", ...keys] = text.split(".");
    const other = siblings.find((each) => each.part === part);
    if (!other)
      return refuse(
        `The stage "${stack.stage.name}" has no stack or app ${quote(part)}.`,
        suggest(part, parts),
      );

    const outputs: readonly StackOutput[] | undefined =
      other instanceof AppStack ? modules.get(other)?.outputs : other.outputs;
    if (!outputs) return undefined; // Its module can't be read, and that is reported.
    const output = outputs.find((each) => each.name === name);
    if (!output) {
      const names = outputs.map((each) => each.name);
      return refuse(
        `"${part}" has no output ${quote(name)}.`,
        names.length > 0 ? suggest(name, names) : "It has none.",
      );
    }
    const back = wayBetween(other, stack);
    if (back) {
      const cycle = [stack, ...back].map(({ node }) => node.id).join(" -> ");
      return refuse(
        `Stacks read each other's outputs: ${cycle}.`,
        "Move what they share into an app of its own.",
      );
    }

    const state = stack.outputsOf(other).friendlyUniqueId;
    const value = `data.terraform_remote_state.${state}.outputs.${name}${keys.map((key) => `["${key}"]`).join("")}`;
    return {
      // Remote state forgets what is sensitive.
      expression: output.sensitive ? `sensitive(${value})` : value,
      type: keys.length > 0 ? undefined : output.type,
    };
  };
}

/** The stacks through which one depends on another, both included. */
function wayBetween(from: TerraformStack, to: TerraformStack): TerraformStack[] | undefined {
  if (from === to) return [to];
  const next = from.dependencies.find((each) => each === to || each.dependsOn(to));
  return next && [from, ...(wayBetween(next, to) ?? [])];
}

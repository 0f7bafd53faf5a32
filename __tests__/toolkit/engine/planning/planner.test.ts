import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../../../src/support/errors";
import { planStacks } from "../../../../src/toolkit/engine/planning/planner";
import { Scope } from "../../../../src/toolkit/engine/scope";
import { narrow } from "../../../../src/toolkit/engine/stacks/selection";
import { NO_STATE, readState } from "../../../../src/toolkit/engine/states/read";
import { forgetApplied, rememberApplied } from "../../../../src/toolkit/engine/planning/unchanged";
import { appWith, from } from "../support";

const CHAIN = {
  base: { outputs: { size: 1, id: "a" } },
  sized: { needs: ["base"], resources: { it: { input: from("base", "size") } } },
  named: { needs: ["base"], resources: { it: { input: from("base", "id") } } },
};

const changing = (...names) => ({
  output_changes: Object.fromEntries(names.map((name) => [name, { actions: ["update"], after: 2 }])),
});
const failing = () => Promise.reject(new UserError("terraform-failed", { message: "It broke." }));

function deploy(app, name, outputs = {}, serial = 1) {
  const state = {
    version: 4,
    lineage: name,
    serial,
    outputs: Object.fromEntries(Object.entries(outputs).map(([key, value]) => [key, { value }])),
    resources: [{ mode: "managed", type: "terraform_data", name: "it", instances: [{}] }],
  };
  writeFileSync(join(app.folder, `${name}.tfstate`), JSON.stringify(state));
}

function deployedChain() {
  const app = appWith(CHAIN);
  for (const [name, { outputs }] of Object.entries(CHAIN)) deploy(app, name, outputs);
  return app;
}

/** Plans with a stand-in for Terraform, which answers from `plans`. `calls` names each plan and what it assumed. */
async function planned(target, plans = {}, { mode = "apply", changed = false, backend, io = {} } = {}) {
  const scope = new Scope(target, mode, backend, io);
  const calls: string[] = [];
  const runner = {
    init: async () => undefined,
    state: async (stack) => (scope.isDetached(stack) ? NO_STATE : readState(stack, {})),
    async plan({ name }, assumed) {
      calls.push(assumed ? `${name} assuming ${[...assumed.keys()]}` : name);
      return typeof plans[name] === "function" ? plans[name](assumed) : (plans[name] ?? {});
    },
  };
  const drafts = await planStacks(scope, runner, changed);
  return {
    scope,
    drafts,
    calls: calls.sort(),
    certainties: Object.fromEntries(drafts.map(({ name, certainty }) => [name, certainty])),
    reasonOf: (name) => drafts.find((draft) => draft.name === name).reason,
  };
}

test("stacks whose upstream changes nothing are planned once, without waiting for it", async () => {
  let release;
  const downstreamPlanned = new Promise((resolve) => (release = resolve));
  const plans = { base: () => downstreamPlanned, named: () => (release({}), {}) };
  expect(await planned(deployedChain().target(), plans)).toMatchObject({
    calls: ["base", "named", "sized"],
    certainties: { base: "exact", sized: "exact", named: "exact" },
  });
});

test("only a stack that reads a changing output is a preview, made against the upstream's plan", async () => {
  const base = changing("size");
  const sized = (assumed) => ({ against: assumed?.get("base") });
  const { drafts, certainties, reasonOf } = await planned(deployedChain().target(), { base, sized });
  expect(certainties).toEqual({ base: "exact", sized: "preview", named: "exact" });
  expect(reasonOf("sized")).toBe("It reads values that base will change.");
  expect(drafts[1].shown).toEqual({ against: base });
});

test("no stack is planned against a state that lacks what it reads", async () => {
  const app = appWith(CHAIN);
  expect((await planned(app.target(), { base: changing("size", "id") })).calls).toEqual([
    "base",
    "named assuming base",
    "sized assuming base",
  ]);
  deploy(app, "base", { size: 1 });
  expect((await planned(app.target(), { base: changing("id") })).calls).toEqual([
    "base",
    "named assuming base",
    "sized",
  ]);
});

test("a stack that uses all outputs at once is a preview when any of them changes", async () => {
  const app = deployedChain();
  const input = "${data.terraform_remote_state.base.outputs}";
  app.edit({ named: { needs: ["base"], resources: { it: { input } } } });
  expect((await planned(app.target(), { base: changing("size") })).certainties.named).toBe("preview");
});

test("a stack that can't be planned blocks its dependants, and no other", async () => {
  const app = deployedChain();
  app.edit({ apart: {} });
  const { certainties, reasonOf } = await planned(app.target(), { base: failing });
  expect(certainties).toEqual({ base: "blocked", sized: "blocked", named: "blocked", apart: "exact" });
  expect([reasonOf("base"), reasonOf("sized")]).toEqual([
    "It broke.",
    "It depends on base, which can't be planned.",
  ]);
});

test("a destroy plans only what is deployed, and is exact", async () => {
  const app = appWith(CHAIN);
  deploy(app, "base", { size: 1 });
  expect(await planned(app.target(), { base: changing("size") }, { mode: "destroy" })).toMatchObject({
    calls: ["base"],
    certainties: { base: "exact", sized: "exact", named: "exact" },
  });
});

test("an interrupt ends the planning", async () => {
  const controller = new AbortController();
  const plans = { base: () => (controller.abort(), {}) };
  const run = planned(deployedChain().target(), plans, { io: { signal: controller.signal } });
  await expect(run).rejects.toMatchObject({ code: "interrupted" });
});

describe("with the upstream left out", () => {
  const only = (app) => narrow(app.target(), (name) => (name === "sized" ? undefined : "Not asked for."));

  test("a stack is blocked until that is deployed with the output that it reads", async () => {
    const app = appWith(CHAIN);
    expect((await planned(only(app))).reasonOf("sized")).toContain("It needs base, which isn't deployed.");
    deploy(app, "base", { id: "a" });
    expect((await planned(only(app))).reasonOf("sized")).toContain("It reads size from base");
    deploy(app, "base", { size: 1 });
    expect(await planned(only(app))).toMatchObject({ calls: ["sized"], certainties: { sized: "exact" } });
  });

  test("a plan depends on the deployed values that it reads, and on no others", async () => {
    const app = appWith(CHAIN);
    const versionWith = async (outputs) => {
      deploy(app, "base", outputs);
      return (await planned(only(app))).drafts[0].borrowed.version;
    };
    const first = await versionWith({ size: 1, id: "a" });
    expect(await versionWith({ size: 1, id: "b" })).toBe(first);
    expect(await versionWith({ size: 2, id: "a" })).not.toBe(first);
  });
});

describe("before the state bucket exists", () => {
  const inBucket = (name) => ["s3", { bucket: "states", key: name, region: "us-east-1" }];
  const target = () => appWith({ "state-dev": {}, "dev-web": {} }, inBucket).target("dev");
  const backend = { location: { bucket: "states" }, hasBucket: false, hasTable: false, isReady: false };

  test("the state stack is exact, and the others are previews", async () => {
    const { certainties, reasonOf } = await planned(target(), {}, { backend });
    expect(certainties).toEqual({ "state-dev": "exact", "dev-web": "preview" });
    expect(reasonOf("dev-web")).toBe("The state bucket doesn't exist yet.");
  });

  test("a stack alone is blocked", async () => {
    const alone = narrow(target(), (name) => (name === "dev-web" ? undefined : "Not asked for."));
    expect((await planned(alone, {}, { backend })).reasonOf("dev-web")).toContain("mirrorform bootstrap");
  });
});

describe("with only what changed", () => {
  const source = {
    address: "data.terraform_remote_state.base",
    type: "terraform_remote_state",
    values: { outputs: CHAIN.base.outputs },
  };
  const reading = { prior_state: { values: { root_module: { resources: [source] } } } };

  async function applied() {
    const app = deployedChain();
    const { scope, drafts } = await planned(app.target(), { sized: reading, named: reading });
    for (const [index, stack] of scope.stacks.entries())
      await rememberApplied(scope, stack, drafts[index], true);
    const names = async (plans?, more = {}) =>
      Object.keys((await planned({ ...app.target(), ...more }, plans, { changed: true })).certainties);
    return { app, scope, names };
  }

  test("nothing is planned after an apply", async () => {
    const { app } = await applied();
    const { calls, scope } = await planned(app.target(), {}, { changed: true });
    expect(calls).toEqual([]);
    expect(scope.leftOut.map(({ name }) => name)).toEqual(["base", "sized", "named"]);
  });

  test("an edited stack is planned, and so are those that read what it will change, or may", async () => {
    const { app, names } = await applied();
    app.edit({ base: { outputs: { size: 2, id: "a" } } });
    expect(await names()).toEqual(["base"]);
    expect(await names({ base: changing("size") })).toEqual(["base", "sized"]);
    expect(await names({ base: failing })).toEqual(["base", "sized", "named"]);
  });

  test("a state that something else wrote is planned, and so is a stack whose input that changed", async () => {
    const { app, names } = await applied();
    deploy(app, "base", { size: 1, id: "b" }, 2);
    expect(await names()).toEqual(["base", "named"]);
  });

  test("a stack is planned after an apply that didn't end, or with a receipt that can't be read", async () => {
    const { app, scope, names } = await applied();
    await forgetApplied(scope, scope.stacks[1]);
    writeFileSync(join(app.folder, "named.tfstate.applied.json"), '{"format":2}');
    expect(await names()).toEqual(["sized", "named"]);
  });
});

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { DeleteObjectCommand } from "@aws-sdk/client-s3";
import { counted, local, projectOf, stackOf, startBackend, timesMade } from "../toolkit/engine/project";
import { folderWith } from "../helpers/folders";
import { succeed } from "../helpers/run";

let backend;
beforeAll(async () => (backend = await startBackend()));
afterAll(() => backend?.stop());

const inProject = (name) => local(`../../../${name}.tfstate`);
const NO_CHANGES = "plan --detailed-exitcode";

/** A project with the stack `shop`, which tells how often its resource was made. */
function shopAt(first, options = {}) {
  const log = join(folderWith(), "log");
  const stacks = (place, name = "shop") => ({ [name]: stackOf(place, { db: counted(log) }) });
  const project = projectOf(stacks(first), { ...options, env: { ...backend.env, ...options.env } });
  return { ...project, moveTo: (...args) => project.edit(stacks(...args)), made: () => timesMade(log) };
}

describe("a changed backend", () => {
  test("is refused until its state is moved: to another path, to S3, to another key and back", async () => {
    const shop = shopAt(inProject("old"));
    await shop.run("apply --yes");
    const places = [inProject("new"), backend.at("moves/one"), backend.at("moves/two"), inProject("old")];
    for (const place of places) {
      shop.moveTo(place);
      rmSync(join(shop.cwd, "cdktf.out"), { recursive: true });
      expect(await shop.fail("apply --yes")).toMatch(/still holds 1 resource.*mirrorform move-state/);
      await shop.run("move-state --yes");
    }
    await shop.run(NO_CHANGES);
    expect(shop.made()).toBe(1);
    expect(readdirSync(shop.cwd)).toContainEqual(expect.stringMatching(/^new\.tfstate\.moved-\d+$/));
    expect(await backend.keys()).toContainEqual(expect.stringMatching(/^moves\/two\.moved-\d+$/));
  });

  test("is refused by plan and destroy too, and nothing moves without approval", async () => {
    const shop = shopAt(inProject("old"));
    await shop.run("apply --yes");
    shop.moveTo(inProject("new"));
    expect(await shop.fail("plan")).toContain("move-state");
    expect(await shop.run("status")).toMatch(/^(?!.*Nothing of).*move-state/s);
    expect(await shop.fail("destroy --yes")).toContain("move-state");
    expect(await shop.fail("move-state")).toContain("Pass --yes");
    expect(shop.has("new.tfstate")).toBe(false);

    // A state that was moved by hand needs no more.
    renameSync(join(shop.cwd, "old.tfstate"), join(shop.cwd, "new.tfstate"));
    await shop.run(NO_CHANGES);
  });

  test("is seen in a stack that only Terraform has deployed, as under cdktf", async () => {
    const shop = shopAt(backend.at("plain/one"));
    cpSync(join(shop.cwd, "app"), join(shop.cwd, "cdktf.out"), { recursive: true });
    const options = { cwd: join(shop.cwd, "cdktf.out/stacks/shop"), env: shop.env };
    await succeed(["sh", "-c", "terraform init && terraform apply -auto-approve"], options);
    shop.moveTo(backend.at("plain/two"));
    expect(await shop.fail("apply --yes")).toContain("s3://states/plain/one still holds 1 resource");
  });

  test("is seen in a fresh clone, whose move leaves word for a checkout with the old one", async () => {
    const shop = shopAt(backend.at("clone/one"), { projectId: randomUUID() });
    await shop.run("apply --yes");
    shop.moveTo(backend.at("clone/two"));
    const clone = shop.clone();
    expect(await clone.fail("apply --yes")).toContain("s3://states/clone/one still holds 1 resource");
    await clone.run("move-state --yes");
    shop.moveTo(backend.at("clone/one"));
    expect(await shop.fail("apply --yes")).toContain(
      "moved from s3://states/clone/one to s3://states/clone/two",
    );

    // The same stack in the same bucket is not another project's concern.
    await shopAt(backend.at("clone/other"), { projectId: randomUUID() }).run("plan");
  });

  test("may be a second deployment, whose state is never written over", async () => {
    const shop = shopAt(inProject("blue"));
    await shop.run("apply --yes");
    const other = shopAt(local(join(shop.cwd, "green.tfstate")));
    await other.run("apply --yes");
    const green = shop.read("green.tfstate");
    shop.moveTo(inProject("green"));
    expect(await shop.fail("move-state --yes")).toContain("which holds another state");
    expect(shop.read("green.tfstate")).toBe(green);

    await shop.run("forget-state --stack shop --yes");
    await shop.run(NO_CHANGES);
    shop.moveTo(inProject("blue"));
    await shop.run(NO_CHANGES);
  });

  test("may be one that only Terraform can read, whose password is never printed", async () => {
    const states = new Map();
    const server = createServer(async (request, response) => {
      if (request.method === "POST") states.set(request.url, await text(request));
      response.writeHead(states.has(request.url) ? 200 : 404).end(states.get(request.url));
    }).listen(0, "127.0.0.1");
    await once(server.unref(), "listening");
    const { port } = server.address() as AddressInfo;
    const at = (path) => ({ http: { address: `http://me:opensesame@127.0.0.1:${port}/${path}` } });

    const shop = shopAt(at("one"));
    await shop.run("plan --out saved");
    await shop.run("apply --plan saved");
    shop.moveTo(at("two"));
    const printed = (await shop.fail("apply --yes")) + (await shop.run("move-state --yes"));
    expect(printed).toContain("still holds 1 resource");
    expect(printed).not.toContain("opensesame");
    await shop.run(NO_CHANGES);
    server.close();
  });

  test("comes with a renamed stack too", async () => {
    const shop = shopAt(local("terraform.tfstate"));
    await shop.run("apply --yes");
    shop.moveTo(local("terraform.tfstate"), "store");
    expect(await shop.fail("apply --yes")).toContain("move-state");
    await shop.run("move-state --yes");
    await shop.run(NO_CHANGES);
  });
});

describe("a state that is gone", () => {
  test("is not taken for a stack that was never deployed, when it is empty beside its receipt", async () => {
    const shop = shopAt(inProject("shop"));
    await shop.run("apply --yes");
    // A receipt with no notes, as earlier releases wrote it, and no other trace.
    const { format, configuration, inputs, state } = JSON.parse(shop.read("shop.tfstate.applied.json"));
    const receipt = JSON.stringify({ format, configuration, inputs, state });
    writeFileSync(join(shop.cwd, "shop.tfstate.applied.json"), receipt);
    rmSync(join(shop.cwd, ".mirrorform"), { recursive: true });
    writeFileSync(join(shop.cwd, "shop.tfstate"), "");

    for (const line of ["apply --yes", "destroy --yes", "outputs", "drift"])
      expect(await shop.fail(line)).toContain("shop was deployed, but its state");
    expect(await shop.run("status")).toMatch(/shop +state lost/);
    await shop.run("forget-state --yes");
    await shop.run("apply --yes");
    expect(shop.made()).toBe(2);
  });

  test("is missed in S3 from any machine, but not once its stack was destroyed", async () => {
    const shop = shopAt(backend.at("gone"));
    const remove = () => backend.s3.send(new DeleteObjectCommand({ Bucket: "states", Key: "gone" }));
    await shop.run("apply --yes");
    await remove();
    const clone = shop.clone();
    expect(await clone.fail("apply --yes")).toContain("s3://states/gone is empty or missing");
    await clone.run("forget-state --yes");
    await clone.run("apply --yes");
    await clone.run("destroy --yes");
    await remove();
    expect(await shop.run("outputs")).toMatch(/^Nothing .* is deployed/);
  });
});

describe("MIRRORFORM_WORK_DIR", () => {
  test("hides no local state", async () => {
    const shop = shopAt(inProject("shop"));
    await shop.run("apply --yes");
    shop.env.MIRRORFORM_WORK_DIR = folderWith();
    await shop.run(NO_CHANGES);

    // Where earlier releases put the state when it was set.
    const below = join(shop.env.MIRRORFORM_WORK_DIR, "state", shop.cwd);
    mkdirSync(below, { recursive: true });
    for (const name of readdirSync(shop.cwd).filter((each) => each.startsWith("shop.tfstate")))
      renameSync(join(shop.cwd, name), join(below, name));
    rmSync(join(shop.env.MIRRORFORM_WORK_DIR, "backends"), { recursive: true, force: true });
    await shop.run("move-state --yes");
    await shop.run(NO_CHANGES);
  });

  test("leaves the providers' lock file in force", async () => {
    const terraform = { required_providers: { aws: { source: "hashicorp/aws" } } };
    const project = projectOf({ shop: { terraform } }, { env: { MIRRORFORM_WORK_DIR: folderWith() } });
    const lock = 'provider "registry.terraform.io/hashicorp/aws" {\n  version = "6.0.1"\n}\n';
    writeFileSync(join(project.cwd, "app/stacks/shop/.terraform.lock.hcl"), lock);
    expect(await project.fail("plan")).toMatch(/6\.0\.1\s+is\s+no\s+longer\s+available/);
  });
});

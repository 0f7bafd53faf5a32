import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { App, TerraformStack } from "cdktf";
import { transformSync } from "esbuild";
import ts from "typescript";
import { packagePath } from "../../../../src/support/package";
import { generateBinding } from "../../../../src/toolkit/hcl/bind";
import { readModule } from "../../../../src/toolkit/hcl/module";
import { bindModule } from "../../../../src/toolkit/hcl/source";
import { filesIn, fixture, folderWith } from "../../../helpers/folders";
import { succeed } from "../../../helpers/run";

const project = folderWith({
  "modules/echo/main.tf": `
    variable "rule_sets" {
      type = map(list(object({
        from_port = number
        db_name   = optional(string, "unset")
        db-name   = optional(string)
        to_string = optional(bool)
        __proto__ = optional(string)
      })))
      default = {}
    }
    variable "pair" {
      type    = tuple([string, object({ max_size = number })])
      default = ["", { max_size = 0 }]
    }
    variable "label" {
      type    = string
      default = "unset"
    }
    variable "zones" {
      type    = set(string)
      default = []
    }
    variable "for-each" { default = null }
    module "word" { source = "../word" }
    output "rule_sets" { value = var.rule_sets }
    output "pair" { value = var.pair }
    output "label" { value = var.label }
    output "zones" { value = var.zones }
    output "loose" { value = var.for-each }
    output "tags" { value = { for zone in var.zones : zone => upper(zone) } }
    output "word" { value = module.word.text }
    output "interpolation_for" { value = 1 }
    output "password" {
      value     = "hunter2"
      sensitive = true
    }`,
  "modules/word/main.tf": 'output "text" { value = "sibling" }',
  "modules/unrelated/main.tf": "",
  "modules/picky/main.tf": [
    ["tier", "string", 'contains(["hot", "cold"], var.tier)'],
    ["size", "number", "var.size == null ? true : contains([1, 2], var.size)"],
    ["zones", "set(string)", 'alltrue([for zone in var.zones : contains(["a", "b"], zone)])'],
  ]
    .map(
      ([name, type, condition]) =>
        `variable "${name}" {\n type = ${type}\n default = null\n validation { condition = ${condition} }\n}`,
    )
    .join("\n"),
  "modules/aliased/main.tf": `
    terraform {
      required_providers {
        aws = { source = "hashicorp/aws", configuration_aliases = [aws.east] }
      }
    }
    variable "config" {
      description = "Ends */ early\\n@ts-nocheck"
      type        = object({ value = object({}) })
      default     = null
    }`,
  "app.ts": String.raw`
    import { App, Fn, LocalBackend, TerraformIterator, TerraformOutput, TerraformStack, Token } from "cdktf";
    import { Echo } from "./echo.js";
    const app = new App({ outdir: process.argv[2] ?? "" });
    const stack = new TerraformStack(app, "one");
    new LocalBackend(stack, { path: "../one.tfstate" });
    const extra = JSON.parse('{ "keepMe": { "from_port": null }, "__proto__": { "a": 1 }, "q\\"*": [[0, 7]] }') as unknown;
    const first = new Echo(stack, "first", {
      ruleSets: { myKey: [{ fromPort: 80, dbName: "a", "db-name": "b", to_string: false, proto: "p" }] },
      pair: ["x", { maxSize: 3 }],
      label: null,
      zones: ["b", "a"],
      "for-each": extra,
    });
    const rule = first.ruleSetsOutput.at("myKey").at(0);
    const second = new Echo(stack, "second", {
      ruleSets: { whole: [rule], parts: [{ fromPort: rule.attributes.fromPort, dbName: first.wordOutput }] },
      pair: first.pairOutput,
      label: undefined,
      zones: first.zonesOutput,
    });
    const keys = TerraformIterator.fromList(["a", "b"]);
    const many = new Echo(stack, "many", { forEach: keys, label: Fn.upper(Token.asString(keys.value)) });
    const one: string = many.labelOutput.at("b");
    new TerraformOutput(stack, "plain", {
      value: {
        rules: second.ruleSetsOutput,
        size: second.pairOutput.get(1).get("max_size").asNumber(),
        labels: [first.labelOutput, second.labelOutput],
        zone: Fn.element(second.zonesOutput, 0),
        loose: first.looseOutput,
        oddKey: first.looseOutput.get('q"*').get(0).get(1),
        many: many.labelOutput,
        one,
        tags: first.tagsOutput,
        tag: Fn.lookup(first.tagsOutput, "b"),
      },
    });
    new TerraformOutput(stack, "secret", { value: "is " + first.passwordOutput });
    const other = new TerraformStack(app, "two");
    new TerraformOutput(other, "secret", { value: many.passwordOutput.at("a") });
    new Echo(other, "elsewhere", { source: "../one/" + first.source });
    app.synth();`,
  "misuse.ts": `
    import { type IResolvable, type TerraformProvider, type TerraformStack, Token } from "cdktf";
    import { Aliased } from "./aliased.js";
    import { Echo } from "./echo.js";
    import { Picky, type PickyConfig } from "./picky.js";
    import { Required } from "./required.js";
    import { Shapes } from "./shapes.js";
    declare const stack: TerraformStack;
    declare const aws: TerraformProvider;
    new Aliased(stack, "a", { providers: { "aws.east": aws } });
    export const ids: string[] = new Shapes(stack, "a", { maybe: null, multiLine: { a: { port: 1 } } }).idsOutput;
    new Shapes(stack, "a", { multiLine: { a: { prot: 1 } } }); // refused
    new Shapes(stack, "a", { neverNull: null }); // refused
    new Shapes(stack, "a", { pair: ["a", "a"] }); // refused
    new Required(stack, "a", {}); // refused
    new Aliased(stack, "a", { providers: { aws } }); // refused
    export const loose: string = new Echo(stack, "a").looseOutput; // refused
    export const word: string = new Echo(stack, "a", { label: undefined, dependsOn: undefined }).wordOutput;
    declare const token: string;
    declare const either: string | IResolvable | undefined;
    export const picked: Picky = new Picky(stack, "a", { tier: "hot", size: 2, zones: ["a", token] });
    new Picky(stack, "a", { tier: token, size: Token.asNumber(token), zones: Token.asList(token) });
    new Picky(stack, "a", { tier: \`\${token}ot\`, size: Token.asAny(token) });
    new Picky(stack, "a", { tier: "\${var.tier}", size: null });
    new Picky(stack, "a", { tier: either });
    export const settings: PickyConfig = { tier: token };
    new Picky(stack, "a", settings);
    new Picky(stack, "a", { tier: "warm" }); // refused
    new Picky(stack, "a", { tier: token ? "hot" : "warm" }); // refused
    new Picky(stack, "a", { tier: token, size: 3 }); // refused
    new Picky(stack, "a", { zones: ["a", "c"] }); // refused`,
});

const bind = (source: string, name: string, folder = project) =>
  bindModule({ source, className: name[0].toUpperCase() + name.slice(1), out: join(folder, `${name}.ts`) });

beforeAll(async () => {
  symlinkSync(packagePath("node_modules"), join(project, "node_modules"));
  for (const name of readdirSync(fixture("modules"))) await bind(fixture("modules", name), name);
  for (const name of ["echo", "aliased", "picky"]) await bind(join(project, "modules", name), name);
});

test("bindings compile strictly, and only their misuses are refused", () => {
  const files = readdirSync(project).filter((name) => name.endsWith(".ts"));
  const { config } = ts.readConfigFile(packagePath("tsconfig.json"), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, project);
  const program = ts.createProgram(
    files.map((name) => join(project, name)),
    {
      ...options,
      exactOptionalPropertyTypes: true,
      noUnusedLocals: true,
      noUnusedParameters: true,
      typeRoots: [packagePath("node_modules/@types")],
    },
  );
  const refused = ts.getPreEmitDiagnostics(program).map(({ file, start = 0 }) => {
    return file?.text.split("\n")[file.getLineAndCharacterOfPosition(start).line];
  });
  expect(refused).toEqual(readFileSync(join(project, "misuse.ts"), "utf8").match(/^.*refused$/gm));
  for (const name of files) expect(readFileSync(join(project, name), "utf8")).not.toMatch(/\bany\b/);
});

test("a remote module gets its source, its version and its aliased providers", () => {
  const module = readModule(join(project, "modules", "aliased"));
  const text = generateBinding(module, { className: "Remote", source: "acme/remote/aws", version: "1.2.3" });
  const { code } = transformSync(text, { loader: "ts", format: "cjs" });
  const loaded = { exports: {} };
  new Function("module", "require", code)(loaded, require);
  const stack = new TerraformStack(new App({ outdir: folderWith() }), "stack");
  const east = new AwsProvider(stack, "east", { alias: "virginia" });
  new loaded.exports.Remote(stack, "remote", { providers: { "aws.east": east } });
  expect(stack.toTerraform().module.remote).toMatchObject({
    source: "acme/remote/aws",
    version: "1.2.3",
    providers: { "aws.east": "aws.virginia" },
  });
});

describe("an app that uses a local module", () => {
  /** Runs from another folder, compiled two folders deeper than its sources. */
  async function synthesize(format: "cjs" | "esm") {
    const app = join(project, `app ${format}`);
    const built = join(app, "dist", "src");
    mkdirSync(built, { recursive: true });
    writeFileSync(join(app, "package.json"), JSON.stringify(format === "esm" ? { type: "module" } : {}));
    copyFileSync(join(project, "app.ts"), join(app, "app.ts"));
    await bind(join(project, "modules", "echo"), "echo", app);
    for (const name of ["app", "echo"]) {
      const { code } = transformSync(readFileSync(join(app, `${name}.ts`), "utf8"), { loader: "ts", format });
      writeFileSync(join(built, `${name}.js`), code);
    }
    const out = folderWith();
    await succeed([process.execPath, join(built, "app.js"), out], { cwd: folderWith() });
    return out;
  }

  let outs: string[];
  let written: Record<string, string>[];
  beforeAll(async () => {
    outs = await Promise.all([synthesize("cjs"), synthesize("esm")]);
    written = outs.map((out) => filesIn(join(out, "stacks", "one")));
  });

  async function apply(stack: string) {
    const cwd = join(outs[0], "stacks", stack);
    await succeed(["terraform", "init"], { cwd });
    await succeed(["terraform", "apply", "-auto-approve"], { cwd });
    return JSON.parse(await succeed(["terraform", "output", "-json"], { cwd }));
  }

  test("synthesizes the same files as CommonJS and as ES modules, with only the modules that it calls", () => {
    expect(written[0]).toEqual(written[1]);
    expect(Object.keys(written[0]).sort()).toEqual([
      "assets/Echo-source/echo/main.tf",
      "assets/Echo-source/word/main.tf",
      "cdk.tf.json",
    ]);
    expect(written[0]["cdk.tf.json"]).not.toContain(project);
  });

  test.each(["cjs", "esm"])("synthesizes the same files from its sources (%s)", async (format) => {
    const out = folderWith();
    const tsx = packagePath("node_modules/.bin/tsx");
    await succeed([tsx, join(project, `app ${format}`, "app.ts"), out], { cwd: folderWith() });
    expect(filesIn(join(out, "stacks", "one"))).toEqual(written[0]);
  });

  test("gives Terraform the right values, and keeps secrets sensitive in every stack", async () => {
    const { plain, secret } = await apply("one");
    const extra = '{ "keepMe": { "from_port": null }, "__proto__": { "a": 1 }, "q\\"*": [[0, 7]] }';
    const rule = (rest: string) => JSON.parse(`{ "from_port": 80, ${rest} }`);
    expect(plain.sensitive).toBe(false);
    expect(plain.value).toEqual({
      rules: {
        whole: [rule('"db_name": "a", "db-name": "b", "to_string": false, "__proto__": "p"')],
        parts: [rule('"db_name": "sibling", "db-name": null, "to_string": null, "__proto__": null')],
      },
      size: 3,
      labels: [null, "unset"],
      zone: "a",
      loose: JSON.parse(extra),
      oddKey: 7,
      many: { a: "A", b: "B" },
      one: "B",
      tags: { a: "A", b: "B" },
      tag: "B",
    });
    expect(secret).toMatchObject({ sensitive: true, value: "is hunter2" });
    expect((await apply("two")).secret).toMatchObject({ sensitive: true, value: "hunter2" });
  });
});

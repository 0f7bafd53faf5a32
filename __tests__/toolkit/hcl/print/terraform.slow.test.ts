import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { printHcl } from "../../../../src/toolkit/hcl/print";
import { folderWith } from "../../../helpers/folders";
import { run, succeed } from "../../../helpers/run";
import { document, expression, literal, LOCALS } from "./arbitraries";

const SEEDS = (process.env.PRINT_SEEDS ?? "7").split(",").map(Number);
const attribute = (name, kind, json) => ({ kind: "attribute", name, value: { kind, json }, path: name });
const block = (type, labels, body) => ({ kind: "block", type, labels, body });

/** Each value as Terraform encodes it, so that no number passes through JavaScript. */
async function evaluate(name, content, names) {
  const values = names.map((address) => `jsonencode(${address})`).join(", ");
  const cwd = folderWith({ [name]: content, "outputs.tf": `output "all" { value = [${values}] }` });
  await succeed(["terraform", "apply", "-auto-approve", "-no-color"], { cwd });
  return JSON.parse(readFileSync(join(cwd, "terraform.tfstate"), "utf8")).outputs.all.value;
}

describe.each(SEEDS)("arbitrary values, seed %i", (seed) => {
  const expressions = [
    ...fc.sample(expression, { seed, numRuns: 500 }),
    ...fc.sample(document, { seed, numRuns: 100 }),
  ];
  const literals = fc.sample(literal, { seed, numRuns: 150 });
  const locals = { ...LOCALS, ...Object.fromEntries(expressions.map((json, index) => [`e${index}`, json])) };
  const variable = Object.fromEntries(literals.map((json, index) => [`l${index}`, { default: json }]));
  const print = () =>
    printHcl([
      block(
        "locals",
        [],
        Object.entries(locals).map(([name, json]) => attribute(name, "expression", json)),
      ),
      ...literals.map((json, index) =>
        block("variable", [`l${index}`], [attribute("default", "literal", json)]),
      ),
    ]);

  test("Terraform reads the same values from the HCL as from the JSON", async () => {
    const names = [
      ...expressions.map((_, index) => `local.e${index}`),
      ...literals.map((_, index) => `var.l${index}`),
    ];
    const sources = [...expressions, ...literals];
    const fromJson = await evaluate("main.tf.json", JSON.stringify({ locals, variable }), names);
    const fromHcl = await evaluate("main.tf", print(), names);
    expect(fromHcl).toHaveLength(sources.length);
    const compared = sources.map((source, index) => ({ source, json: fromJson[index], hcl: fromHcl[index] }));
    expect(compared.filter(({ json, hcl }) => json !== hcl)).toEqual([]);
  }, 60_000);

  test.each(["terraform", "tofu"])(
    "%s fmt changes nothing",
    async (program) => {
      const cwd = folderWith();
      writeFileSync(join(cwd, "main.tf"), print());
      const result = await run([program, "fmt", "-check", "-diff", "-no-color"], { cwd });
      expect(result).toMatchObject({ status: 0, stdout: "", stderr: "" });
    },
    60_000,
  );
});

import { isNested } from "../../plan/compare";
import { hasMark } from "../../terraform/mask";
import type { PlanJson } from "../../terraform/plan";
import type { Configuration } from "../stacks/configuration";
import { type Workspace, writeConfiguration, writeFile } from "../workspace";

const PENDING = "mirrorform_pending";

/** An unknown of any type: the id of a resource that is never created. */
const UNKNOWN = `jsondecode(terraform_data.${PENDING}.id)`;

/** Escapes what HCL would read as a template, and the control characters that it has no letter for. */
function quote(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${text.replace(/["\\$%\p{Cc}]/gu, escape)}"`;
}

/** Returns the HCL expression for a planned value that is known in part. */
function expressionOf(value: unknown, unknown: unknown): string {
  if (unknown === true) return UNKNOWN;
  if (typeof value === "string") return quote(value);
  if (!isNested(value)) return JSON.stringify(value ?? null);
  const marks = new Map(Object.entries(isNested(unknown) ? unknown : {}));
  if (Array.isArray(value))
    return `[${value.map((item, index) => expressionOf(item, marks.get(String(index)))).join(", ")}]`;
  const items = new Map(Object.entries(value));
  const keys = [...new Set([...items.keys(), ...marks.keys()])];
  return `{ ${keys.map((key) => `${quote(key)} = ${expressionOf(items.get(key), marks.get(key))}`).join(", ")} }`;
}

/**
 * Points remote-state data sources at the outputs that their stacks' plans promise. Known outputs go into a
 * made-up state, which keeps their exact types; the others are laid over it as expressions.
 */
export function assumeOutputs(
  { run, configuration }: Workspace,
  promised: ReadonlyMap<string, PlanJson>,
): void {
  let text = JSON.stringify(configuration);
  const locals: Record<string, string> = {};
  const paths = new Map<string, string>();

  for (const [source, { planned_values, output_changes = {} }] of promised) {
    const pending = Object.entries(output_changes).filter(([, change]) => hasMark(change.after_unknown));
    const known = Object.entries(planned_values?.outputs ?? {}).filter(
      ([name, { value }]) => (value ?? null) !== null && !hasMark(output_changes[name]?.after_unknown),
    );
    const path = `mirrorform-${paths.size}.tfstate`;
    paths.set(source, path);
    writeFile(run, path, JSON.stringify({ version: 4, serial: 1, outputs: Object.fromEntries(known) }));
    if (pending.length === 0) continue;

    const outputs = `data.terraform_remote_state.${source}.outputs`;
    const local = `mirrorform_${source}`;
    const fields = pending.map(
      ([name, change]) => `${quote(name)} = ${expressionOf(change.after, change.after_unknown)}`,
    );
    text = text.replaceAll(outputs, `local.${local}`);
    locals[local] = `\${merge(${outputs}, { ${fields.join(", ")} })}`;
  }

  const edited = JSON.parse(text) as Configuration;
  for (const [source, remote] of Object.entries(edited.data?.terraform_remote_state ?? {})) {
    const path = paths.get(source);
    if (path) Object.assign(remote, { backend: "local", config: { path }, workspace: "default" });
  }
  writeConfiguration(run, edited);
  if (Object.keys(locals).length > 0)
    writeFile(
      run,
      `${PENDING}.tf.json`,
      JSON.stringify({ locals, resource: { terraform_data: { [PENDING]: {} } } }),
    );
}

/** Returns a preview's plan, without the resource that stood for unknown values. */
export function withoutStandIn(shown: PlanJson): PlanJson {
  const address = `terraform_data.${PENDING}`;
  return { ...shown, resource_changes: shown.resource_changes?.filter((each) => each.address !== address) };
}

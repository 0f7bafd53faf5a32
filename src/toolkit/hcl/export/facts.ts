import { isObject } from "../../../support/objects";
import { referencesOf } from "../../terraform/references";
import { hasTags, unescapeTags } from "../language";

type Fields = Record<string, unknown>;

/** Something that must be the same in both plans. */
export interface Fact {
  readonly value: unknown;
  /** Terraform's marks: `true`, or the value's own shape with `true` at what is sensitive. */
  readonly sensitive?: unknown;
  /** The plan shows it for some spellings of an expression only, so its absence means nothing. */
  readonly optional?: boolean;
}

export type Facts = Map<string, Fact>;

interface Configured extends Fields {
  readonly expressions?: Fields;
  readonly provisioners?: readonly Configured[];
}

/** The parts of Terraform's JSON plan format that are compared. */
export interface Plan {
  readonly resource_changes?: readonly (Fields & {
    address: string;
    previous_address?: string;
    deposed?: string;
    change: Fields;
  })[];
  readonly output_changes?: Record<string, Fields>;
  readonly action_invocations?: unknown;
  readonly checks?: readonly {
    address: { to_display: string };
    status: string;
    instances?: readonly { address: { to_display: string }; status: string; problems?: unknown }[];
  }[];
  readonly configuration?: {
    readonly provider_config?: Record<string, Configured>;
    readonly root_module?: {
      readonly resources?: readonly Configured[];
      readonly module_calls?: Record<string, Configured>;
      readonly outputs?: Record<string, Configured>;
      readonly variables?: Record<string, Fields>;
    };
  };
}

/** Parses a plan. Numbers too long for a double become text, so that their last digits are compared too. */
export function parseExactly(json: string): Plan {
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]{15,}/g;
  return JSON.parse(
    json.replace(tokens, (token) => (token.startsWith('"') ? token : `"number ${token}"`)),
  ) as Plan;
}

/** Returns the value of a "constant", which for JSON is an unevaluated template. Nothing when it has a tag. */
function evaluated(constant: unknown): unknown {
  const json = JSON.stringify(constant);
  return hasTags(json) ? undefined : JSON.parse(unescapeTags(json));
}

function addChange(facts: Facts, subject: string, change: Fields): void {
  const { before, after: planned, ...rest } = change;
  // The way to a local state differs from the export's folder on purpose. What was read from it must not.
  const readsLocalState =
    subject.includes("data.terraform_remote_state.") && isObject(planned) && planned.backend === "local";
  const after = readsLocalState ? { ...planned, config: undefined } : planned;
  // An output's marks can be missing on one side of the change.
  const isSecret = change.before_sensitive === true || change.after_sensitive === true;
  facts.set(subject, {
    value: { ...rest, before, after },
    sensitive: { before: isSecret || change.before_sensitive, after: isSecret || change.after_sensitive },
  });
}

function addConstants(facts: Facts, subject: string, expressions: unknown, isJson: boolean): void {
  if (!isObject(expressions) && !Array.isArray(expressions)) return;
  for (const [name, expression] of Object.entries<unknown>(expressions)) {
    if (name !== "constant_value") addConstants(facts, `${subject}.${name}`, expression, isJson);
    else {
      const value = isJson ? evaluated(expression) : expression;
      // Nothing marks a password that is written into a provider or a provisioner.
      if (value !== undefined) facts.set(subject, { value, sensitive: true, optional: true });
    }
  }
}

function dependencies(configured: Configured): Fields {
  const { expressions = {}, provisioners, expression, count_expression, for_each_expression } = configured;
  const references = Object.entries({
    ...expressions,
    "(value)": expression,
    "(count)": count_expression,
    "(for_each)": for_each_expression,
  })
    .map(([name, value]): [string, string[]] => [name, referencesOf(value)])
    .filter(([, found]) => found.length > 0);
  const { type, depends_on, provider_config_key, version_constraint, description, full_name } = configured;
  return {
    type,
    description,
    depends_on,
    provider: provider_config_key ?? full_name,
    version: version_constraint,
    references: Object.fromEntries(references),
    provisioners: provisioners?.map((provisioner) => ({
      ...dependencies(provisioner),
      arguments: Object.keys(provisioner.expressions ?? {}).sort(),
    })),
  };
}

function addConfiguration(facts: Facts, { configuration }: Plan, isJson: boolean): void {
  const {
    resources = [],
    module_calls = {},
    outputs = {},
    variables = {},
  } = configuration?.root_module ?? {};
  const add = (address: string, configured: Configured): void =>
    void facts.set(`configuration of ${address}`, { value: dependencies(configured) });
  for (const resource of resources) {
    const address = String(resource.address);
    add(address, resource);
    // What a data source answers may differ on every plan, and then only its arguments can tell.
    if (resource.mode === "data" && resource.type !== "terraform_remote_state")
      addConstants(facts, `configuration of ${address}`, resource.expressions, isJson);
    for (const [index, { expressions }] of (resource.provisioners ?? []).entries())
      addConstants(facts, `configuration of ${address}: provisioners[${index}]`, expressions, isJson);
  }
  for (const [name, call] of Object.entries(module_calls)) add(`module.${name}`, call);
  for (const [name, output] of Object.entries(outputs)) add(`output.${name}`, output);
  for (const [name, provider] of Object.entries(configuration?.provider_config ?? {})) {
    add(`provider.${name}`, provider);
    if (!provider.module_address)
      addConstants(facts, `configuration of provider.${name}`, provider.expressions, isJson);
  }
  for (const [name, value] of Object.entries(variables))
    facts.set(`var.${name}`, { value, sensitive: { default: value.sensitive } });
}

/** What a plan says, in a form that doesn't depend on the configuration's syntax. `required` variables lose their defaults. */
export function factsOf(
  plan: Plan,
  warnings: readonly string[],
  syntax: "json" | "hcl",
  required: readonly string[] = [],
): Facts {
  for (const name of required) delete plan.configuration?.root_module?.variables?.[name]?.default;
  const facts: Facts = new Map();
  for (const { address, deposed, change, previous_address, action_reason } of plan.resource_changes ?? [])
    addChange(facts, deposed ? `${address} (deposed ${deposed})` : address, {
      ...change,
      previous_address,
      action_reason,
    });
  for (const [name, change] of Object.entries(plan.output_changes ?? {}))
    addChange(facts, `output.${name}`, change);
  for (const check of plan.checks ?? []) {
    const instances = (check.instances ?? []).map(({ address, ...result }) => [address.to_display, result]);
    facts.set(`checks of ${check.address.to_display}`, {
      value: { status: check.status, instances: Object.fromEntries(instances) as Fields },
    });
  }
  facts.set("actions to invoke", { value: plan.action_invocations, sensitive: true });
  // A project's variable files serve all its stacks, and an export's only one.
  for (const warning of warnings.filter((each) => !/^Values? for undeclared variables?$/.test(each)))
    facts.set(`warning "${warning}"`, { value: "given" });
  addConfiguration(facts, plan, syntax === "json");
  return facts;
}

// The variable `mirrors` of an on-demand stage's module: the site file's list of mirrors, as HCL.
import { DEFINITIONS, type Kind } from "../../mirror/kinds";
import { ON_DEMAND_CATALOGUE } from "../../mirror/kinds/catalogue";
import type { Protocol } from "../../mirror/kinds/common/protocol";
import { RESERVED_PATHS } from "../../mirror/site/checks/names";
import { LIMITS } from "../../mirror/site/limits";
import type { Mirror, Stage } from "../../mirror/site/model";
import { hasHosts } from "../../mirror/site/sorts";
import type { Json } from "../../toolkit/hcl/print";

/** The output of the storage stack that has them with their upstreams and kinds filled in. */
export const MIRRORS_OUTPUT = "mirror_settings";

const FIELDS = [
  "upstream",
  "kinds",
  "refresh_seconds",
  "minimum_age_seconds",
  "allow",
  "block",
  "private_hosts",
  "credentials_parameter",
  "credentials_secret",
];

const field = (name: string): string => `try(mirror.${name}, null)`;

/** The workers, nginx and the probes of a stage with hosts are all rendered from its mirrors, so that list is fixed. */
export const takesMirrors = (stage: Stage): boolean => stage.portable === true && !hasHosts(stage);

const hcl = (value: unknown): string => JSON.stringify(value);

/** The catalogue, as the module knows it. */
export const catalogue = (): Record<string, { kinds: readonly Kind[]; upstream?: string }> =>
  Object.fromEntries(
    [...ON_DEMAND_CATALOGUE].map(([name, { kind, upstream }]) => [
      name,
      { kinds: kind, ...(upstream && { upstream }) },
    ]),
  );

/** The kinds whose protocol has this setting, each with its value. */
export const kindsWith = (setting: keyof Pick<Protocol, "posts" | "clientFolder">): [Kind, string][] =>
  Object.entries(DEFINITIONS).flatMap(([kind, { protocol }]): [Kind, string][] =>
    protocol?.[setting] ? [[kind as Kind, protocol[setting]]] : [],
  );

/** One entry of the variable, with only what differs from its defaults. */
export function entryOf(mirror: Mirror): Record<string, Json> {
  const { name, upstream, kind, refresh, minimumAge, credentials } = mirror;
  const listed = ON_DEMAND_CATALOGUE.get(name);
  const lists = { allow: mirror.allow, block: mirror.block, private_hosts: mirror.privateHosts };
  return {
    ...((credentials ?? upstream !== listed?.upstream) && { upstream }),
    ...(kind.join() !== (listed?.kind.join() ?? "files") && { kinds: [...kind] }),
    ...(refresh !== 60 && { refresh_seconds: refresh }),
    ...(minimumAge && { minimum_age_seconds: minimumAge }),
    ...Object.fromEntries(
      Object.entries(lists).flatMap(([key, items]) => (items.length > 0 ? [[key, [...items]]] : [])),
    ),
    ...(credentials &&
      ("ssm" in credentials
        ? { credentials_parameter: credentials.ssm }
        : { credentials_secret: credentials.secretsManager })),
  };
}

export const mirrorsOf = ({ mirrors }: Stage): Record<string, Json> =>
  Object.fromEntries(mirrors.map((mirror) => [mirror.name, entryOf(mirror)]));

/** Each mirror with its upstream and kinds filled in. The stage's wait holds for those that name none, as in the site file. */
export function resolvedMirrors({ minimumAge }: Stage, catalogueLocal: string): string {
  const listed = (field: string, otherwise: string): string =>
    `try(${catalogueLocal}[name].${field}, ${otherwise})`;
  const kinds = `coalesce(${field("kinds")}, ${listed("kinds", '["files"]')})`;
  const dated = Object.entries(DEFINITIONS).flatMap(([kind, { protocol }]) =>
    protocol?.versions ? kind : [],
  );
  const fields = [
    `upstream = coalesce(${field("upstream")}, ${listed("upstream", "null")})`,
    `kinds = ${kinds}`,
    ...(minimumAge
      ? [
          `minimum_age_seconds = coalesce(${field("minimum_age_seconds")}, contains(${hcl(dated)}, join(",", ${kinds})) ? ${minimumAge} : 0)`,
        ]
      : []),
  ];
  return `\${{ for name, mirror in var.mirrors : name => merge(mirror, { ${fields.join(", ")} }) }}`;
}

/** The on-demand module checks the rest. */
export function mirrorsVariable(stage: Stage): object {
  const every = (condition: string, message: string): object => ({
    condition: `\${alltrue([for name, mirror in var.mirrors : ${condition}])}`,
    error_message: message,
  });
  const withUpstream = Object.entries(catalogue()).flatMap(([name, { upstream }]) => (upstream ? name : []));
  const kinds = Object.keys(DEFINITIONS);
  const most = LIMITS.behaviours / 2;
  return {
    description: `The mirrors, by the folder that each is served under. Each is an object with any of ${FIELDS.join(", ")}. A name from the catalogue needs none.`,
    // An object type would silently drop a misspelled field, and with it a block or a wait.
    type: "any",
    default: mirrorsOf(stage),
    nullable: false,
    validation: [
      {
        condition: `\${length(var.mirrors) >= 1 && length(var.mirrors) <= ${Math.max(most, stage.mirrors.length)}}`,
        error_message: `Give 1 to ${Math.max(most, stage.mirrors.length)} mirrors. Each takes one or two of CloudFront's cache behaviours.`,
      },
      every(
        `mirror == null || try(length(setsubtract(keys(mirror), ${hcl(FIELDS)})) == 0, false)`,
        `Write each mirror as NAME = { ... }, with no fields but these: ${FIELDS.join(", ")}.`,
      ),
      every(
        `try(length(setsubtract(coalesce(${field("kinds")}, []), ${hcl(kinds)})) == 0, false)`,
        `Write kinds as a list of these: ${kinds.join(", ")}.`,
      ),
      every(
        `!contains(${hcl(RESERVED_PATHS)}, lower(name))`,
        `The portal has these names: ${RESERVED_PATHS.join(", ")}. Choose another.`,
      ),
      every(
        `${field("upstream")} != null || contains(${hcl(withUpstream)}, name)`,
        `Give each mirror an upstream, or one of these names: ${withUpstream.join(", ")}.`,
      ),
      every(
        `${field("upstream")} != null || (${field("credentials_parameter")} == null && ${field("credentials_secret")} == null)`,
        "Give a mirror with credentials an upstream of its own, so that they don't go to the catalogue's.",
      ),
      ...kindsWith("clientFolder").map(([kind, folder]) =>
        every(
          `!(contains(flatten([coalesce(${field("kinds")}, [name])]), "${kind}") && can(regex("/${folder}?$", mirror.upstream)))`,
          `Write the upstream of a ${kind} mirror without ${folder} at its end.`,
        ),
      ),
    ],
  };
}

// What the README of a mirror's module says beyond that of any module. The export runs without cdktf, and so must this.
import { DEFINITIONS } from "../../mirror/kinds";
import type { Stage } from "../../mirror/site/model";
import { hasHosts, privateAccess } from "../../mirror/site/sorts";
import type { ReadmeOptions } from "../../toolkit/hcl/reusable/readme";
import { partitionOf } from "../../toolkit/partition";
import { series } from "../../support/wording";
import { catalogue, mirrorsOf } from "./mirrors";

const code = (text: string): string => `\`${text}\``;

const MIRRORS = `## Mirrors

Each key of \`mirrors\` is a folder of the mirror. Add one and apply, and it is served. Remove one, and its files stay in the bucket.

| Field | Meaning |
| --- | --- |
| \`upstream\` | The address that the mirror stands for. |
| \`kinds\` | What the upstream holds, as a list of ${Object.keys(DEFINITIONS).map(code).join(", ")}. Without it, plain files. |
| \`refresh_seconds\` | How long an index is served before the upstream is asked again. 60 without it. |
| \`minimum_age_seconds\`, \`allow\` | How long a new version waits, for npm, pypi and cargo, and the packages that don't. |
| \`block\` | What is never served: \`NAME\` or \`NAME@VERSION\`, and paths for the other kinds. A mistyped entry blocks nothing. |
| \`credentials_parameter\`, \`credentials_secret\` | The SSM parameter, or the secret, that holds the upstream's token or \`user:password\`. |
| \`private_hosts\` | Hosts with a private address that the upstream may link or redirect to. |`;

const TOKENS = `## Tokens

A token is \`mft_\` and 48 hex digits, as \`echo "mft_$(openssl rand -hex 24)"\` makes one. Clients send it as the password of any user. Give Terraform only its SHA-256, from \`printf %s "$TOKEN" | sha256sum\`. Deleting the resource revokes it.

\`\`\`hcl
resource "aws_cloudfrontkeyvaluestore_key" "ci" {
  key_value_store_arn = module.NAME.token_store_arn
  key                 = "THE TOKEN'S SHA-256"
  value               = jsonencode({ version = 1, name = "ci" })
}
\`\`\``;

const TAKING_DOWN = `## Taking it down

**This deletes all that the mirror holds.** First empty the buckets that the outputs name, with \`aws s3 rm --recursive s3://BUCKET\`. Then lift the guards, and destroy:

\`\`\`sh
terraform state list | grep mirrorform_guard | while read -r guard; do terraform state rm "$guard"; done
terraform destroy
\`\`\``;

function whoMayUse(stage: Stage): string {
  const access = privateAccess(stage);
  if (!access) return "**Anyone who knows its address can use this mirror,** at your cost.";
  const ways = [
    ...(access.tokens ? ["with a token"] : []),
    ...(access.addresses.length > 0 ? [`from ${access.addresses.map(code).join(", ")}`] : []),
  ];
  return `The mirror admits requests ${ways.join(", and those ")}.`;
}

/** What the site file names in its own account, which the caller's must then have or reach. */
function borrowed({ network, storage, alerts, mirrors }: Stage): string[] {
  return Object.entries({
    "an existing VPC": network.existing,
    "an existing file system": storage.existing,
    "a KMS key": storage.kmsKey,
    "the secret of a webhook": alerts.webhook,
    "the secrets of upstreams": mirrors.some(({ credentials }) => credentials),
  }).flatMap(([what, given]) => (given ? what : []));
}

function fixed(stage: Stage): string {
  const names = stage.mirrors.map(({ name }) => code(name));
  const own = borrowed(stage);
  const lines = [
    whoMayUse(stage),
    hasHosts(stage)
      ? `Its mirrors are ${series(names)}. Their schedules, the hosts and the firewall are the site file's.`
      : "The portal's pages are rendered from the site file. With other mirrors than the default ones, its first page is a plain list of addresses, and a new mirror has no help page.",
    `The budget, the alarms, the logs' lifetime, and the portal's text and contact are the site file's.`,
    ...(own.length > 0 ? [`It names ${series(own)}, which your account must have.`] : []),
    stage.disposable
      ? "**`terraform destroy` deletes all that the mirror holds.**"
      : "Terraform refuses to destroy or rename what holds the mirror's data: see [Taking it down](#taking-it-down).",
    `It is made for the regions of ${partitionOf(stage).name}.`,
    "mirrorform's commands, such as `status`, `verify`, `sync` and `token`, find a mirror through its site file, and so don't find this one.",
  ];
  return `## What still needs the site file\n\nTo change any of this, edit the site file and export again.\n\n${lines.map((line) => `- ${line}`).join("\n")}`;
}

/** `stage` is the real one, and `module` is what the example calls the module. */
export function describeModule(stage: Stage, module: string): ReadmeOptions {
  const listed = Object.entries(catalogue()).flatMap(([name, { upstream }]) => (upstream ? code(name) : []));
  const notes = [
    ...(hasHosts(stage)
      ? []
      : [
          MIRRORS,
          `These names bring their own kinds and upstream: ${listed.join(", ")}. Many of those upstreams are mirrors that others run, so read \`local.catalogue\` in \`parts/storage\`, or give your own.`,
        ]),
    ...(privateAccess(stage)?.tokens ? [TOKENS.replace("NAME", module)] : []),
    fixed(stage),
    ...(stage.disposable ? [] : [TAKING_DOWN]),
  ];
  const sort = hasHosts(stage)
    ? "that syncs its upstreams in full"
    : "that fetches on demand, with no servers";
  return {
    summary: `A package mirror on AWS ${sort}. It was exported by mirrorform, and needs only Terraform or OpenTofu. The output \`url\` is its address.`,
    notes: notes.join("\n\n"),
    example: {
      region: stage.region,
      inputs: { name: "mirror", ...(!hasHosts(stage) && { mirrors: mirrorsOf(stage) }) },
    },
  };
}

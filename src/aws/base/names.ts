// Commands that never synthesize use these names, so this file must not import cdktf.
import type { Stage } from "../../mirror/site/model";
import { sha256 } from "../../support/hash";
import { UserError } from "../../support/errors";

/** Where CloudFront's logs are in the log bucket. */
export const ACCESS_LOG_PREFIX = "cloudfront/";

/** Where CloudFront has its certificates, firewalls, metrics and log deliveries. */
export const CLOUDFRONT_REGION = "us-east-1";

type Identity = Pick<Stage, "site" | "name" | "account" | "portable">;

type Located = Identity & Pick<Stage, "state">;

interface Backend
  extends Record<"bucket" | "key" | "region", string>, Record<"encrypt" | "use_lockfile", boolean> {
  readonly dynamodb_table?: string | undefined;
  readonly kms_key_id?: string | undefined;
}

// Security groups and buckets may not start with these.
export const RESERVED_START = /^(sg|sthree|amzn)-/;

/**
 * `<site>-<stage>-<part>` within `limit` characters. A hash of the site and stage joins the name when
 * it must be cut, or when hyphens would let `a-b` + `c` pass for `a` + `b-c`. In a module it is `<name>-<part>`.
 */
export function awsName(stage: Identity, part: string, limit = 64): string {
  if (stage.portable) return portableName(stage, part, limit);
  const plain = `${stage.site}-${stage.name}`;
  const owner = RESERVED_START.test(plain) ? `mf-${plain}` : plain;
  const ambiguous = owner.split("-").length > 2;
  if (!ambiguous && owner.length + 1 + part.length <= limit) return `${owner}-${part}`;

  const hash = sha256(`${stage.site}/${stage.name}`).slice(0, 8);
  const tail = `-${hash}-${part}`;
  return owner.slice(0, limit - tail.length).replace(/-$/, "") + tail;
}

/** The caller's name can't be cut, since it isn't known yet. */
function portableName({ site }: Identity, part: string, limit: number): string {
  if (site.length + 1 + part.length <= limit) return `${site}-${part}`;
  throw new UserError("too-large", {
    message: `In a module, the name that ends in ${part} may pass AWS's ${limit} characters.`,
    fix: "Give its construct a shorter id.",
  });
}

/** Bucket names are shared by every account, so they carry the account's id. */
export function bucketName(
  stage: Identity,
  purpose: "state" | "packages" | "logs" | "config" | "store",
): string {
  return awsName(stage, `${purpose}-${stage.account}`, 63);
}

/** `cdktf destroy 'dev-*'` must not match the stack that holds the state of the others. */
export function stackName({ name }: Identity, part: string): string {
  return part === "state" ? `state-${name}` : `${name}-${part}`;
}

/** Holds a stage's states and history. */
export function stateFolder({ site, name, state }: Located): string {
  return `${state?.prefix ?? ""}${site}/${name}/`;
}

export function stateKey(stage: Located, part: string): string {
  return `${stateFolder(stage)}${part}.tfstate`;
}

/** A stack's `s3` backend, in Terraform's spelling, without the role that reaches it. */
export function stateBackend(stage: Located & { readonly region: string }, part: string): Backend {
  const { state } = stage;
  return {
    bucket: state?.bucket ?? bucketName(stage, "state"),
    key: stateKey(stage, part),
    region: state?.region ?? stage.region,
    encrypt: true,
    kms_key_id: state?.kmsKey,
    dynamodb_table: state ? state.lockTable : lockTableName(stage),
    use_lockfile: true,
  };
}

export function logGroupName(stage: Identity, part: string): string {
  return `/mirrorform/${stage.site}/${stage.name}/${part}`;
}

export function lockTableName(stage: Identity): string {
  return awsName(stage, "locks");
}

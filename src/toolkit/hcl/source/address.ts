import { existsSync } from "node:fs";
import { UserError } from "../../../support/errors";
import {
  formatGit,
  type GitAddress,
  inside,
  parseGit,
  quoteMalformed,
} from "../../../support/sources/address";

export interface RegistryAddress {
  readonly kind: "registry";
  /** The public registry when left out. */
  readonly host?: string;
  /** `namespace/name/provider` */
  readonly module: string;
  readonly constraint?: string;
  readonly subfolder: string;
}

export type RemoteAddress = GitAddress | RegistryAddress;
export type Address = RemoteAddress | { readonly kind: "local"; readonly folder: string };

/** A source that can only be a folder. */
export const FOLDER_PATH = /^(\.\.?(\/|$)|\/)/;
const FORMS = "Use a folder, git::URL//subfolder?ref=TAG, or namespace/name/provider.";
const REGISTRY =
  /^(?:(\w[\w-]*(?:\.[\w-]+)+(?::\d+)?)\/)?(\w[\w-]*\/\w[\w-]*\/[a-z0-9]+)(?:\/\/([^@]*))?(?:@(.+))?$/;

/** Reads a module source as Terraform spells it. A folder that exists needs no leading `./`. */
export function parseAddress(source: string, constraint?: string): Address {
  const address = FOLDER_PATH.test(source) || existsSync(source) ? undefined : parseRemote(source);
  if (constraint === undefined) return address ?? { kind: "local", folder: source };
  if (address?.kind === "registry" && address.constraint === undefined) return { ...address, constraint };
  throw new UserError("invalid-argument", {
    message: "A version is for a registry address that has no @constraint.",
    fix: "Leave it out. A git source takes ?ref=TAG.",
  });
}

function parseRemote(source: string): RemoteAddress | undefined {
  const git = parseGit(source, unsupported);
  if (git) return git;
  const [, host, module, subfolder = "", constraint] = REGISTRY.exec(source) ?? [];
  if (module)
    return { kind: "registry", host: host?.toLowerCase(), module, constraint, subfolder: inside(subfolder) };
  if (/::|:\/\/|@/.test(source) || source === "") throw unsupported(source);
  return undefined;
}

/** The address as a module's `source`: with no credentials, and no version. */
export function formatAddress(address: RemoteAddress): string {
  if (address.kind === "git") return formatGit(address);
  const { host, module, subfolder } = address;
  return `${host ? `${host}/` : ""}${module}${subfolder && `//${subfolder}`}`;
}

export function unsupported(source: string): UserError {
  return new UserError("unsupported", {
    message: `${quoteMalformed(source)} is not a module source that can be bound.`,
    fix: FORMS,
  });
}

import { UserError } from "../../../support/errors";
import { isObject } from "../../../support/objects";
import { inside, parseGit, splitSource } from "../../../support/sources/address";
import { fetchArchive } from "../../../support/sources/archive";
import { type Download, download } from "../../../support/sources/download";
import { fetchGit } from "../../../support/sources/git";
import type { Tree } from "../../../support/sources/tree";
import { tryParseJson } from "../../../support/try-json";
import { type RegistryAddress, unsupported } from "./address";
import { versionPicker } from "./versions";

const PUBLIC_REGISTRY = "registry.terraform.io";
const MAX_ANSWER_BYTES = 16 * 2 ** 20;

export interface Release extends Tree {
  readonly version: string;
  readonly commit?: string;
  /** Where the registry says that the module is, within the tree. */
  readonly root: string;
}

/** Fetches the given version, or else the newest that meets the constraint, by the module registry protocol. */
export async function fetchRelease(address: RegistryAddress, pinned?: string): Promise<Release> {
  const { host = PUBLIC_REGISTRY, module, constraint } = address;
  const pick = versionPicker(constraint);
  const base = new URL(`${module}/`, await discover(host));

  const version = pinned ?? (await newestVersion());
  const answer = await ask(
    host,
    new URL(`${encodeURIComponent(version)}/download`, base),
    `${module} ${version}`,
  );
  const location = answer.headers.get("x-terraform-get") ?? field(jsonOf(answer), "location");
  if (typeof location !== "string") throw malformed(host, "a download location");
  return { version, ...(await fetchLocation(host, location, answer.url)) };

  async function newestVersion(): Promise<string> {
    const versions = versionsIn(await ask(host, new URL("versions", base), `module ${module}`));
    const chosen = pick(versions);
    if (chosen) return chosen;
    const newest = versionPicker()(versions);
    throw new UserError("not-found", {
      message: `${host} has no release of ${module}${constraint ? ` that meets "${constraint}"` : ""}.`,
      fix: newest && `The newest is ${newest}.`,
    });
  }
}

async function discover(host: string): Promise<URL> {
  const wellKnown = URL.parse(`https://${host}/.well-known/terraform.json`);
  if (!wellKnown) throw new UserError("invalid-argument", { message: `"${host}" is not a host name.` });
  const answer = await ask(host, wellKnown, "module registry");
  const service = field(jsonOf(answer), "modules.v1");
  const url = typeof service === "string" && URL.parse(service.replace(/\/?$/, "/"), answer.url);
  if (!url || url.protocol !== "https:") throw malformed(host, 'an https address for "modules.v1"');
  return url;
}

function versionsIn(answer: Download): string[] {
  const versions = listAt(jsonOf(answer), "modules").flatMap((module) => listAt(module, "versions"));
  return versions.map((entry) => field(entry, "version")).filter((version) => typeof version === "string");
}

async function fetchLocation(
  host: string,
  location: string,
  from: string,
): Promise<Omit<Release, "version">> {
  const git = parseGit(location, unsupported);
  if (git) return { ...(await fetchGit(git.url, git.ref)), root: git.subfolder };

  const { base, subfolder, query } = splitSource(location.replace(/^https?::/, ""));
  const url = /^(https?:\/\/|\.{0,2}\/)/.test(base) && URL.parse(base, from);
  if (!url) throw malformed(host, "a git or http download location");
  // `archive` is meant for the client. The rest stays byte for byte, since it may be signed.
  url.search = query
    .split("&")
    .filter((parameter) => !parameter.startsWith("archive="))
    .join("&");
  return { ...(await fetchArchive(url)), root: inside(subfolder) };
}

async function ask(host: string, url: URL, what: string): Promise<Download> {
  const answer = await download(url, { token: tokenFor(host), maxBytes: MAX_ANSWER_BYTES });
  if (answer.ok) return answer;
  if (answer.status === 404) {
    throw new UserError("not-found", {
      message: `${host} has no ${what}.`,
      fix: 'Check the address. A folder\'s path starts with "./".',
    });
  }
  const variable = `TF_TOKEN_${host.replaceAll("-", "__").replaceAll(".", "_")}`;
  throw new UserError("fetch-failed", {
    message: `${host} answered with status ${answer.status} when asked for ${what}.`,
    fix: [401, 403].includes(answer.status) ? `Put a valid token in ${variable}.` : undefined,
  });
}

/** In a variable's name, `__` stands for a hyphen and `_` for a dot. */
function tokenFor(host: string): string | undefined {
  const hostOf = (name: string): string | undefined =>
    /^TF_TOKEN_(.+)/.exec(name)?.[1]?.replaceAll("__", "-").replaceAll("_", ".").toLowerCase();
  return Object.entries(process.env).find(([name]) => hostOf(name) === host)?.[1];
}

const jsonOf = ({ body }: Download): unknown => tryParseJson(body.toString());

function field(value: unknown, name: string): unknown {
  return isObject(value) ? value[name] : undefined;
}

function listAt(value: unknown, name: string): unknown[] {
  const list = field(value, name);
  return Array.isArray(list) ? list : [];
}

function malformed(host: string, what: string): UserError {
  return new UserError("fetch-failed", { message: `${host} did not answer with ${what}.` });
}

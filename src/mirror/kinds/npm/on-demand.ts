import type { Protocol, Route, View } from "../common/protocol";
import { claimInOwn, escapePath } from "../common/routing";
import { abbreviated, claimsOf, readPackument, withOwnLinks } from "./packument";

const NAME = String.raw`(?:@[^/]+/)?[^/@][^/]*`;
const TARBALL = new RegExp(`^(${NAME})/-/[^/]+$`);
const PACKAGE = new RegExp(`^(${NAME})(?:/([^/]+))?/?$`);
/** Of the registry's API, only what is the same for everyone: the rest would speak for the upstream's credentials. */
const PUBLIC_API = /^-\/(ping|npm\/v1\/keys|npm\/v1\/attestations\/(.+)|package\/(.+)\/dist-tags)$/;

const JSON_TYPE = "application/json";
const INSTALL_TYPE = "application/vnd.npm.install-v1+json";

/** A scoped name is one segment of the registry's URLs. */
const segment = (name: string): string => escapePath(name).replace("/", "%2f");

function viewOf(name: string, version: string | undefined, isAbbreviated: boolean): View {
  return {
    name: version === undefined ? String(isAbbreviated) : `@${version}`,
    type: isAbbreviated && version === undefined ? INSTALL_TYPE : JSON_TYPE,
    async render(index, base) {
      const packument = withOwnLinks(await readPackument(index), name, base);
      if (version === undefined) return JSON.stringify(isAbbreviated ? abbreviated(packument) : packument);
      const tags = new Map(Object.entries(packument["dist-tags"] ?? {}));
      const manifest = new Map(Object.entries(packument.versions ?? {})).get(tags.get(version) ?? version);
      return manifest && JSON.stringify(manifest);
    },
  };
}

function apiRoute(path: string): Route {
  const [, known, attested, tagged] = PUBLIC_API.exec(path) ?? [];
  if (!known) return { refusal: "A mirror serves packages, and not this part of the registry's API." };
  const name = attested ?? tagged;
  return { source: name && path.replace(name, () => segment(name)) };
}

export const protocol: Protocol = {
  posts: "-/npm/v1/security/",
  route(path, { form }) {
    if (path.startsWith("-/")) return apiRoute(path);
    const [, owner] = TARBALL.exec(path) ?? [];
    if (owner) return { changes: false, claim: (lookup) => claimInOwn(lookup, owner) };

    const [, name, version] = PACKAGE.exec(path) ?? [];
    if (!name) return { refusal: "This is neither a package nor a tarball." };
    return {
      path: name,
      source: segment(name),
      // Always the full form, from which every other is made.
      accept: JSON_TYPE,
      changes: true,
      claims: { table: name, scope: "package", read: (index) => claimsOf(index, name) },
      view: viewOf(name, version, form === "npm-install"),
    };
  },
};

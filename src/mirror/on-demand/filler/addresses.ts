// Where a mirror may connect to, and who gets its credentials.
import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { anyProtocol } from "../route";
import type { OnDemandMirror } from "../settings";
import { FetchFailure } from "./failure";

const isPublic = (address: string): boolean => ipaddr.process(address).range() === "unicast";
const bareHost = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, "");

const privateAddress = (host: string): FetchFailure =>
  new FetchFailure(
    502,
    `The upstream leads to ${host}, which has a private address. If that is meant, add it to the mirror's privateHosts.`,
  );

/** It judges the addresses that the connection is then made to, so a second answer of DNS can't differ. */
const lookUpPublic: LookupFunction = (host, options, done) => {
  lookup(host, options, (error, found, family) => {
    const addresses = error ? [] : typeof found === "string" ? [found] : found.map(({ address }) => address);
    done(addresses.every(isPublic) ? error : privateAddress(host), found, family);
  });
};

/** Throws unless the mirror may follow a link or redirect to this URL. Gives the look-up that the connection must use. */
export function admit(mirror: OnDemandMirror, url: URL): LookupFunction | undefined {
  const root = new URL(mirror.upstream);
  if (url.protocol !== "https:" && url.protocol !== root.protocol)
    throw new FetchFailure(
      502,
      `The upstream leads to an address that starts with ${url.protocol}, and not https:.`,
    );
  const host = bareHost(url);
  if (host === bareHost(root) || mirror.privateHosts.includes(host)) return undefined;
  if (isIP(host) && !isPublic(host)) throw privateAddress(host);
  return lookUpPublic;
}

/** The Authorization header for a secret: `user:password`, a token, or the header's whole value. */
export function authorizationOf(mirror: OnDemandMirror, secret: string): string {
  const value = secret.trim();
  if (/^(Basic|Bearer|token) \S+$/i.test(value)) return value;
  if (value.includes(":")) return `Basic ${Buffer.from(value).toString("base64")}`;
  if (!/^[!-~]+$/.test(value))
    throw new FetchFailure(502, "The mirror's credentials are neither user:password nor a token.");
  return anyProtocol(mirror, "bareToken") ? value : `Bearer ${value}`;
}

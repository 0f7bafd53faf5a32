// The edge function of on-demand mirrors, with their rules in it.
import { readFileSync } from "node:fs";
import { sha256 } from "../../support/hash";
import { packagePath } from "../../support/package";
import { hasRules, type MirrorRules } from "./settings";

const SOURCE = "modules/on-demand/edge.js";

export const edgeSource = (): string => readFileSync(packagePath(SOURCE), "utf8");

export const withRules = (code: string, digest: string): string =>
  code.replace('RULES = ""', () => `RULES = "${digest}"`);

/** The function's code for these mirrors. It changes with their rules, and so leaves behind all that CloudFront has cached. */
export function edgeCode(mirrors: readonly (MirrorRules & { readonly name: string })[]): string {
  const rules = mirrors
    .filter(hasRules)
    .map(({ name, minimumAge, allow, block }) => [name, minimumAge, allow, block]);
  const digest = rules.length > 0 ? sha256(JSON.stringify(rules)).slice(0, 16) : "";
  return withRules(edgeSource(), digest);
}

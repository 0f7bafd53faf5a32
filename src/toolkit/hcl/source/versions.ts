import { cmp, type Operator, parse, type SemVer } from "semver";
import { UserError } from "../../../support/errors";

const CLAUSE = /^(=|!=|>=?|<=?|~>)?\s*v?(\d{1,9})(?:\.(\d{1,9}))?(?:\.(\d{1,9}))?([-+][\w.+-]+)?$/;

interface Clause {
  readonly allows: (version: SemVer) => boolean;
  readonly isExact: boolean;
}

/** Returns a function that picks the newest version to meet a Terraform version constraint. */
export function versionPicker(constraint?: string): (versions: readonly string[]) => string | undefined {
  const clauses = constraint?.split(",").map((clause) => parseClause(clause.trim(), constraint)) ?? [];
  // Terraform takes a pre-release only when it is named exactly.
  const takesPrerelease = clauses.some(({ isExact }) => isExact);
  return (versions) =>
    versions
      .flatMap((text) => parse(text) ?? [])
      .filter((version) => takesPrerelease || version.prerelease.length === 0)
      .filter((version) => clauses.every(({ allows }) => allows(version)))
      .sort((a, b) => b.compare(a))[0]?.raw;
}

function parseClause(clause: string, constraint: string): Clause {
  const [, operator = "=", major, minor, patch, suffix = ""] = CLAUSE.exec(clause) ?? [];
  const bound = major && parse(`${major}.${minor ?? 0}.${patch ?? 0}${suffix}`);
  if (!bound) {
    throw new UserError("invalid-argument", {
      message: `${JSON.stringify(constraint)} is not a version constraint.`,
      fix: 'Write it as in Terraform: "5.1.0", "~> 5.1" or ">= 5.1, < 7".',
    });
  }
  if (operator !== "~>") {
    return { isExact: operator === "=", allows: (version) => cmp(version, operator as Operator, bound) };
  }
  // Only the last number given may grow. In npm's ranges, ~> 1.2 would stop before 1.3.
  const allows = (version: SemVer): boolean =>
    version.compare(bound) >= 0 &&
    (minor === undefined || version.major === bound.major) &&
    (patch === undefined || version.minor === bound.minor);
  return { isExact: false, allows };
}

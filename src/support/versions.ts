// Loaded by Node releases of any age, to be told that they are too old: no imports and no recent syntax.

/** The same as `engines` in package.json. */
export const OLDEST_NODE = "20.19";

/** The first release, of OpenTofu too, whose S3 backend has `use_lockfile`. */
export const OLDEST_TERRAFORM = "1.10";

/** The release of hashicorp/aws that `@cdktf/provider-aws` binds. */
export const AWS_PROVIDER = "6.25.0";

/** Compares the numbers of dotted versions. What follows them, such as `-beta1`, doesn't count. */
export function isOlder(version: string, than: string): boolean {
  const numbers = version.split(".").map((part) => parseInt(part, 10));
  const gaps = than.split(".").map((part, index) => (numbers[index] || 0) - Number(part));
  return (gaps.find((gap) => gap !== 0) || 0) < 0;
}

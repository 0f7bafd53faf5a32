import { markedSecrets, secretsInChange } from "../../terraform/changes";
import type { PlanJson } from "../../terraform/plan";
import type { Draft } from "../scope";

/** Whether cdktf made an output for another stack. It marks all those sensitive, so only a secret's own mark counts. */
export const isCrossStack = (output: string): boolean => output.startsWith("cross-stack-output-");

/** Returns the strings that are sensitive in any stack. Terraform drops their marks when another stack reads them. */
export function secretsOf(drafts: readonly Draft[]): string[] {
  const own = (shown: PlanJson = {}): string[] => [
    ...markedSecrets(shown),
    ...Object.entries(shown.output_changes ?? {}).flatMap(([name, change]) =>
      isCrossStack(name) ? [] : secretsInChange(change),
    ),
  ];
  return [...new Set(drafts.flatMap(({ shown, borrowed }) => [...own(shown), ...(borrowed?.secrets ?? [])]))];
}

export function redact(text: string, secrets: readonly string[]): string {
  return secrets
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "(sensitive value)"), text);
}

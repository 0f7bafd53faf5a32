import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { tryParseJson } from "../../support/try-json";
import type { Outcome } from "./run";

interface Diagnostic {
  readonly severity: string;
  readonly summary: string;
  readonly detail?: string;
  readonly address?: string;
  readonly range?: { readonly filename: string; readonly start: { readonly line: number } };
}

/** The parts that we read of a line of Terraform's `-json` output. */
interface Message {
  readonly type?: string;
  readonly diagnostic?: Diagnostic;
  readonly state?: object;
  readonly hook?: {
    readonly resource?: { readonly addr: string };
    readonly action?: string;
    readonly elapsed_seconds?: number;
  };
}

export function parseMessage(line: string): Message {
  // A Terraform that is killed may end in the middle of a line.
  return (line.startsWith("{") && tryParseJson(line)) || {};
}

export function diagnostics({ stdout }: Outcome, severity: string): Diagnostic[] {
  return stdout
    .split("\n")
    .flatMap((line) => parseMessage(line).diagnostic ?? [])
    .filter((diagnostic) => diagnostic.severity === severity);
}

/** Returns the state that an apply printed, because it could write neither to its backend nor to `errored.tfstate`. */
export function dumpedState({ stdout }: Outcome): string | undefined {
  const line = stdout.split("\n").find((each) => parseMessage(each).state) ?? "";
  const root = parseTree(line);
  // As it was printed: parsing would round its large numbers.
  const node = root && findNodeAtLocation(root, ["state"]);
  return node && line.slice(node.offset, node.offset + node.length);
}

/** Its advice names a file in a scratch folder. */
const PUSH_BY_HAND = "Failed to persist state to backend";

/** Returns why a `-json` command failed. Source snippets and the values in them are left out. */
export function failureOf(outcome: Outcome): string {
  const errors = diagnostics(outcome, "error")
    .filter(({ summary }) => summary !== PUSH_BY_HAND)
    .map(({ address, summary, detail }) => [address, summary, detail?.trim()].filter(Boolean).join(": "));
  return [...new Set(errors)].join("\n") || outcome.stderr.trim() || "Terraform ended without saying why.";
}

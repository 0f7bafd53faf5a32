import { sha256 } from "../../../support/hash";
import { series } from "../../../support/wording";
import { secretsIn } from "../../terraform/mask";
import { readState, secretsInState } from "../states/read";
import { isCrossStack } from "./secrets";
import type { DeployedInputs, Scope } from "../scope";
import type { LinkedStack } from "../stacks/upstream";

/** Returns what a stack reads from stacks that were left out. Nothing when all that it depends on is planned with it. */
export async function deployedInputsOf(
  scope: Scope,
  stack: LinkedStack,
): Promise<DeployedInputs | undefined> {
  const upstream = scope.leftOut.filter(({ name }) => stack.dependencies.includes(name));
  if (upstream.length === 0) return undefined;
  const parts = await Promise.all(
    upstream.map(async (other) => {
      const state = await readState(other, { signal: scope.io.signal });
      const { deployed, outputs } = state;
      const read = stack.remoteStates
        .filter(({ from }) => from.includes(other.name))
        .flatMap(({ isCertain, outputs: names }) => (isCertain && names) || Object.keys(outputs));
      const missing = read.filter((name) => !Object.hasOwn(outputs, name));
      const lack = deployed
        ? missing.length > 0 &&
          `It reads ${series(missing)} from ${other.name}, which has no such output yet.`
        : `It needs ${other.name}, which isn't deployed.`;
      return {
        values: read.map((name) => outputs[name]),
        lacks: lack ? [lack] : [],
        secrets: [
          ...secretsInState(state),
          ...Object.entries(outputs).flatMap(([name, { value, sensitive }]) =>
            isCrossStack(name) ? [] : secretsIn(value, sensitive),
          ),
        ],
      };
    }),
  );
  return {
    version: sha256(JSON.stringify(parts.map(({ values }) => values))),
    secrets: parts.flatMap(({ secrets }) => secrets),
    lacks: parts.flatMap(({ lacks }) => lacks),
  };
}

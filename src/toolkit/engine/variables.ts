import type { SynthesizedStack } from "../terraform/manifest";
import { NO_VARIABLES, refuseUndeclared, type Variables, variablesFor } from "../terraform/variables";
import { readConfiguration } from "./configuration";
import type { Target } from "./target";

export const declaredBy = (stack: SynthesizedStack): string[] =>
  Object.keys(readConfiguration(stack).variable ?? {});

export function withVariables(target: Target, variables: Variables): Target {
  refuseUndeclared(variables, target.stacks.flatMap(declaredBy));
  return { ...target, variables };
}

/** What one stack is planned with. */
export function variablesOf({ variables = NO_VARIABLES }: Target, stack: SynthesizedStack): Variables {
  return variablesFor(declaredBy(stack), variables);
}

import { plan } from "../../terraform/plan";
import { planBootstrap } from "../applying/bootstrap";
import type { Runner } from "./planner";
import { assumeOutputs, withoutStandIn } from "./preview";
import type { Session } from "../session";
import { variablesOf } from "../target";

/** Returns the runner that plans with Terraform, in the session's workspaces. */
export function terraformRunner(session: Session): Runner {
  return {
    init: (stack) => session.workspace(stack),
    state: (stack) => session.state(stack),
    async plan(stack, assumed) {
      const workspace = await session.workspace(stack);
      const variables = variablesOf(session.target, stack);
      const backend = session.bootstraps(stack);
      if (assumed) assumeOutputs(workspace, assumed);
      const shown = await session.limit(() => {
        session.emit({ type: "stack-phase", stack: stack.name, phase: "plan" });
        if (backend) return planBootstrap(workspace.run, backend, variables);
        return plan(workspace.run, variables, ...(session.mode === "destroy" ? ["-destroy"] : []));
      });
      return assumed ? withoutStandIn(shown) : shown;
    },
  };
}

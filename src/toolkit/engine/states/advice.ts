import type { SynthesizedStack } from "../../terraform/manifest";
import type { Target } from "../target";

/** The command line that runs `command` on the target's stage, or on one stack of it. */
export function commandFor({ stage }: Target, command: string, stack?: SynthesizedStack): string {
  const flags = [stage !== "all" && `--stage ${stage}`, stack && `--stack ${stack.name}`];
  return ["mirrorform", command, ...flags].filter(Boolean).join(" ");
}

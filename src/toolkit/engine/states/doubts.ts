import { asRefusal, type Problem } from "../../../support/errors";
import type { Io } from "../../plan/events";
import type { StacksStatus } from "../inspect/status";
import { Session } from "../session";
import type { Target } from "../target";
import { refuseMisplaced } from "./misplaced";
import { findRescued } from "./rescued";
import { refuseUnpushed } from "./unpushed";

/** Returns why a status may show less than is deployed: a state is lost, unpushed or in a former backend. */
export async function doubtsAbout(
  target: Target,
  { stacks }: StacksStatus,
  io: Io,
): Promise<readonly Problem[]> {
  const hasRescued = target.stacks.some((stack) => findRescued(stack, []).length > 0);
  if (!hasRescued && stacks.every(({ deployed }) => deployed)) return [];
  try {
    await Session.with(target, "apply", io, async (session) => {
      await refuseUnpushed(session);
      await refuseMisplaced(session);
    });
    return [];
  } catch (error) {
    return asRefusal(error).problems;
  }
}

import { UserError } from "../support/errors";
import * as engine from "../toolkit/engine";
import { stateLocation } from "../toolkit/engine/aws/settings";
import type { ChangeOptions } from "./apply";
import { openProject } from "./project";
import { noting, onStage } from "./release";

export interface BootstrapResult {
  readonly stage: string;
  /** Where the stage's states go, if that is S3. */
  readonly bucket?: string;
  readonly table?: string;
  readonly changed: boolean;
}

/** Creates a stage's state bucket and lock table, or adopts those that exist. */
export async function bootstrap(options: ChangeOptions): Promise<BootstrapResult> {
  return onStage(await openProject(options), options, { refusesStrays: true }, async (target, ledger) => {
    const { stacks, succeeded } = await noting(engine.bootstrap, options)(target, ledger);
    if (!succeeded) {
      const problems = stacks.map(({ stack, result, reason }) => ({
        message: `${stack} ${result}: ${reason}`,
        fix: "Run it again: it adopts what is already there.",
      }));
      throw new UserError(options.signal?.aborted ? "interrupted" : "terraform-failed", problems);
    }
    const location = target.state && stateLocation(target.state);
    const { bucket, dynamodb_table: table } = location?.type === "s3" ? location : {};
    return { stage: target.stage, bucket, table, changed: stacks.some(({ result }) => result === "applied") };
  });
}

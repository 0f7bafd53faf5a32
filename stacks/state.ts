import type { Construct } from "constructs";
import { StateBackend } from "../src/aws/modules/state-backend";
import { bucketName, lockTableName } from "../src/aws/base/names";
import { StageStack } from "../src/aws/base/stack";
import { guardOf } from "../src/aws/base/deletion-guard";
import type { Stage } from "../src/mirror/site/model";

const BUCKET = "The bucket that holds the state of every stack";
const TABLE = "The DynamoDB table that locks it";

/** The bucket and lock table of a stage's state, unless the site names its own. Its own state lives there too, so `mirrorform bootstrap` creates it. */
export class StateStack extends StageStack {
  constructor(scope: Construct, stage: Stage) {
    super(scope, stage, "state");

    if (stage.state) {
      this.output("bucket", stage.state.bucket, BUCKET);
      if (stage.state.lockTable) this.output("lock_table", stage.state.lockTable, TABLE);
      return;
    }
    const backend = new StateBackend(this, "state", {
      bucketName: bucketName(stage, "state"),
      tableName: lockTableName(stage),
    });
    this.addMove("terraform_data.keep_state", guardOf("module.state"));

    this.output("bucket", backend.bucketNameOutput, BUCKET);
    this.output("lock_table", backend.tableNameOutput, TABLE);
  }

  /** Even in a disposable stage: destroying this stack would pull the lock and the state from under Terraform. @internal */
  protected override get keepsData(): boolean {
    return true;
  }
}

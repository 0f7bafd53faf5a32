// All that is exported here is kept for good. docs/api.md describes it, and mirrorform.api.md records it.
import type { ExportOptions, ExportResult, Verdict, VerifyOptions } from "./toolkit/hcl/export";
import type { BindOptions, BindResult } from "./toolkit/hcl/source";

// The site file
export { loadSite } from "./mirror/site/load";
export type { Kind, Mirror, Site, Stage } from "./mirror/site/model";
export { type Position, type Problem, UserError } from "./support/errors";
export type { ERROR_CODES, ErrorCode } from "./support/error-codes";
export { reportErrors, reportWarnings } from "./support/report";

// Stacks
export { addStage, type StageStacks } from "../stacks/stage";
export { type Delivery, DeliveryStack } from "../stacks/delivery";
export { InsightStack } from "../stacks/insight";
export { type Network, type NetworkRole, NetworkStack } from "../stacks/network";
export { StateStack } from "../stacks/state";
export { type AccessPoint, type Storage, StorageStack } from "../stacks/storage";
export { SyncStack } from "../stacks/sync";
export { StageStack } from "./aws/base/stack";
export { synthesize } from "./aws/base/synthesize";

// Constructs
export type { Placement } from "./aws/compute/host-group";
export { type Grant, Role, type RoleProps } from "./aws/base/role";
export { type Ports, SecurityGroup, type SecurityGroupProps } from "./aws/base/security-group";
export { literal } from "./aws/base/text";

// The HCL modules, each with the types of its inputs and outputs
export { AlertTopic } from "./aws/modules/alert-topic";
export type * from "./aws/modules/alert-topic";
export { Certificate } from "./aws/modules/certificate";
export type * from "./aws/modules/certificate";
export { FileSystem } from "./aws/modules/file-system";
export type * from "./aws/modules/file-system";
export { Vpc } from "./aws/modules/network";
export type * from "./aws/modules/network";
export { PrivateBucket } from "./aws/modules/private-bucket";
export type * from "./aws/modules/private-bucket";
export { StateBackend } from "./aws/modules/state-backend";
export type * from "./aws/modules/state-backend";

// The engine
export {
  apply,
  type ApplyOptions,
  type AppOptions,
  type ChangeOptions,
  cost,
  destroy,
  drift,
  history,
  outputs,
  plan,
  type PlanOptions,
  resources,
  type StageOptions,
  status,
  unlock,
} from "./operations/operations";
export type { ProjectOptions } from "./operations/project";
export type { VariableOptions } from "./toolkit/terraform/variables";
export { renderReport, type ReportFormat } from "./operations/reports";
export type { EngineEvent, Io, Phase, StackResult } from "./toolkit/plan/events";
export {
  type Action,
  type Certainty,
  type Change,
  type DataAtRisk,
  type Finding,
  hasChanges,
  type LeftOut,
  type OutputChange,
  type Sensitive,
  type StackPlan,
  type StagePlan,
  type Unknown,
  type Value,
  type Values,
} from "./toolkit/plan/model";
export type { RunResult } from "./toolkit/engine";
export type {
  AttributeDrift,
  DeployedResource,
  History,
  Lock,
  ResourceDrift,
  ResourceFilters,
  RunRecord,
  StackDrift,
  StackStatus,
  StageDrift,
  StageOutputs,
  StageResources,
  StageStatus,
  UnlockOptions,
  UnlockResult,
} from "./toolkit/engine/inspect";
export type { Orphans } from "./toolkit/engine/inspect/orphans";
export type { Estimate, Section as CostSection } from "./mirror/cost/estimate";
export type { FlatRate } from "./mirror/cost/flat-rate";
export type { Line as CostLine, Sum as CostSum } from "./toolkit/pricing/lines";

// Policy
export type { Draft, Mutator, Resource, Rule, RuleContext } from "./toolkit/policy";

// The bridge to HCL. It loads when called: every app imports this file, and few of them need an HCL parser.
export type { Difference, ExportedStack } from "./toolkit/hcl/export";
export type { InterfaceChange } from "./toolkit/hcl/source/changes";
export type { BindOptions, BindResult, ExportOptions, ExportResult, Verdict, VerifyOptions };

/** Writes one stack's folder, or a whole `cdktf.out`, as `.tf` files. */
export async function exportHcl(options: ExportOptions): Promise<ExportResult> {
  return (await import("./toolkit/hcl/export")).exportHcl(options);
}

/** Plans each exported stack and its JSON, and compares the two. */
export async function verifyExport(result: ExportResult, options?: VerifyOptions): Promise<Verdict[]> {
  return (await import("./toolkit/hcl/export")).verifyExport(result, options);
}

/** Writes a typed class for an HCL module. */
export async function bindModule(options: BindOptions): Promise<BindResult> {
  return (await import("./toolkit/hcl/source")).bindModule(options);
}

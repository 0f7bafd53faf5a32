// All that is exported here is kept for good. docs/api.md describes it, and mirrorform.api.md records it.
import type { ExportOptions, ExportResult, Verdict, VerifyOptions } from "./hcl/export";
import type { BindOptions, BindResult } from "./hcl/source";

// The site file
export { loadSite } from "./site/load";
export type { Kind, Mirror, Site, Stage } from "./site/model";
export { type Position, type Problem, UserError } from "./core/errors";
export { reportErrors, reportWarnings } from "./core/report";

// Stacks
export { addStage, type StageStacks } from "../stacks/stage";
export { type Delivery, DeliveryStack } from "../stacks/delivery";
export { InsightStack } from "../stacks/insight";
export { type Network, type NetworkRole, NetworkStack } from "../stacks/network";
export { StateStack } from "../stacks/state";
export { type AccessPoint, type Storage, StorageStack } from "../stacks/storage";
export { SyncStack } from "../stacks/sync";
export { StageStack } from "./constructs/stack";
export { synthesize } from "./constructs/synthesize";

// Constructs
export type { Placement } from "./constructs/host-group";
export { type Grant, Role, type RoleProps } from "./constructs/role";
export { type Ports, SecurityGroup, type SecurityGroupProps } from "./constructs/security-group";
export { literal } from "./constructs/text";

// The HCL modules, each with the types of its inputs and outputs
export { AlertTopic } from "./constructs/generated/alert-topic";
export type * from "./constructs/generated/alert-topic";
export { Certificate } from "./constructs/generated/certificate";
export type * from "./constructs/generated/certificate";
export { FileSystem } from "./constructs/generated/file-system";
export type * from "./constructs/generated/file-system";
export { Vpc } from "./constructs/generated/network";
export type * from "./constructs/generated/network";
export { PrivateBucket } from "./constructs/generated/private-bucket";
export type * from "./constructs/generated/private-bucket";
export { StateBackend } from "./constructs/generated/state-backend";
export type * from "./constructs/generated/state-backend";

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
} from "./project/operations";
export type { ProjectOptions } from "./project/project";
export type { VariableOptions } from "./terraform/variables";
export { renderReport, type ReportFormat } from "./project/reports";
export type { EngineEvent, Io, Phase, StackResult } from "./core/events";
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
} from "./core/plan";
export type { RunResult } from "./engine";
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
} from "./engine/inspect";
export type { Orphans } from "./engine/inspect/orphans";
export type { Estimate, Section as CostSection } from "./cost/estimate";
export type { FlatRate } from "./cost/flat-rate";
export type { Line as CostLine, Sum as CostSum } from "./cost/lines";

// Policy
export type { Draft, Mutator, Resource, Rule, RuleContext } from "./policy";

// The bridge to HCL. It loads when called: every app imports this file, and few of them need an HCL parser.
export type { Difference, ExportedStack } from "./hcl/export";
export type { InterfaceChange } from "./hcl/source/changes";
export type { BindOptions, BindResult, ExportOptions, ExportResult, Verdict, VerifyOptions };

/** Writes one stack's folder, or a whole `cdktf.out`, as `.tf` files. */
export async function exportHcl(options: ExportOptions): Promise<ExportResult> {
  return (await import("./hcl/export")).exportHcl(options);
}

/** Plans each exported stack and its JSON, and compares the two. */
export async function verifyExport(result: ExportResult, options?: VerifyOptions): Promise<Verdict[]> {
  return (await import("./hcl/export")).verifyExport(result, options);
}

/** Writes a typed class for an HCL module. */
export async function bindModule(options: BindOptions): Promise<BindResult> {
  return (await import("./hcl/source")).bindModule(options);
}

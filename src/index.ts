// The public API. docs/api.md describes it, and mirrorform.api.md records it. Every release makes two promises:
// 1. A program that follows a release's user docs keeps working. A break needs a gain for users, and an upgrade
//    step in CHANGELOG.md. All else changes freely.
// 2. What users stored with a release opens whole in every later one.
import type { ApplyOptions, ChangeOptions } from "./operations/apply";
import type { PlanOptions } from "./operations/plan";
import type { AppOptions, StageOptions } from "./operations/project";
import type { StageStatus } from "./operations/status";
import type { RunResult } from "./toolkit/engine";
import type {
  History,
  ResourceFilters,
  StageDrift,
  StageOutputs,
  StageResources,
  UnlockOptions,
  UnlockResult,
} from "./toolkit/engine/inspect";
import type { ExportOptions, ExportResult, Verdict, VerifyOptions } from "./toolkit/hcl/export";
import type { BindOptions, BindResult } from "./toolkit/hcl/source";
import type { StagePlan } from "./toolkit/plan/model";
import type { Estimate } from "./toolkit/pricing/estimate";
import type { VariableOptions } from "./toolkit/terraform/variables";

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
export { type Ports, SecurityGroup, type SecurityGroupProps } from "./aws/compute/security-group";
export { literal } from "./aws/base/literal";

// The HCL modules, each with the types of its inputs and outputs
export { AlertTopic } from "./aws/modules/alert-topic";
export type * from "./aws/modules/alert-topic";
export { Certificate } from "./aws/modules/certificate";
export type * from "./aws/modules/certificate";
export { FileSystem } from "./aws/modules/file-system";
export type * from "./aws/modules/file-system";
export { Vpc } from "./aws/modules/network";
export type * from "./aws/modules/network";
export { OnDemand } from "./aws/modules/on-demand";
export type * from "./aws/modules/on-demand";
export { PrivateBucket } from "./aws/modules/private-bucket";
export type * from "./aws/modules/private-bucket";
export { StateBackend } from "./aws/modules/state-backend";
export type * from "./aws/modules/state-backend";

// The operations. Each loads when it is called, so that an app which only synthesizes pays for none of them.
export async function plan(options: PlanOptions = {}): Promise<StagePlan> {
  return (await import("./operations/plan")).plan(options);
}

export async function apply(options: ApplyOptions): Promise<RunResult> {
  return (await import("./operations/apply")).apply(options);
}

export async function destroy(options: ChangeOptions): Promise<RunResult> {
  return (await import("./operations/apply")).destroy(options);
}

export async function drift(options: AppOptions & VariableOptions = {}): Promise<StageDrift> {
  return (await import("./operations/drift")).drift(options);
}

export async function status(options: StageOptions = {}): Promise<StageStatus> {
  return (await import("./operations/status")).status(options);
}

export async function resources(options: AppOptions & ResourceFilters = {}): Promise<StageResources> {
  return (await import("./operations/inventory")).resources(options);
}

export async function outputs(options: AppOptions = {}): Promise<StageOutputs> {
  return (await import("./operations/inventory")).outputs(options);
}

export async function history(options: StageOptions & { readonly limit?: number } = {}): Promise<History> {
  return (await import("./operations/inventory")).history(options);
}

export async function unlock(options: StageOptions & UnlockOptions): Promise<UnlockResult> {
  return (await import("./operations/states")).unlock(options);
}

export async function cost(options: StageOptions = {}): Promise<Estimate> {
  return (await import("./operations/cost")).cost(options);
}

export type { ApplyOptions, AppOptions, ChangeOptions, PlanOptions, StageOptions, VariableOptions };
export type { History, ResourceFilters, RunResult, StageDrift, StageOutputs, StageResources, StageStatus };
export type { UnlockOptions, UnlockResult };
export type { ProjectOptions } from "./operations/project";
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
export type {
  AttributeDrift,
  DeployedResource,
  Lock,
  ResourceDrift,
  RunRecord,
  StackDrift,
  StackStatus,
} from "./toolkit/engine/inspect";
export type { Freshness, FreshnessState } from "./mirror/status/freshness";
export type { Troubles } from "./operations/mirror/status";
export type { Loss, TreeSize } from "./mirror/status/loss";
export type { Orphans } from "./toolkit/engine/inspect/orphans";
export type { Estimate, Section as CostSection } from "./toolkit/pricing/estimate";
export type { FlatRate } from "./toolkit/pricing/flat-rate";
export type { Line as CostLine, Sum as CostSum } from "./toolkit/pricing/lines";

// Policy
export type { Draft, Mutator, Resource, Rule, RuleContext } from "./mirror/policy";

// The bridge to HCL. It loads when called: every app imports this file, and few of them need an HCL parser.
export type { Difference, ExportedStack } from "./toolkit/hcl/export";
export type { InterfaceChange } from "./toolkit/hcl/source/changes";
export type { SchemaUse } from "./toolkit/hcl/source/schemas";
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
  return (await import("./operations/hcl-bind")).bindModule(options);
}

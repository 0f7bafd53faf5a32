export type { Difference } from "./compare";
export { type ExportedStack, exportHcl, type ExportOptions, type ExportResult } from "./export";
export { type Verdict, verifyExport, type VerifyOptions } from "./verify";

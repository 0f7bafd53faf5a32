import { plural } from "../support/wording";
import {
  exportHcl,
  type ExportOptions,
  type ExportResult,
  type Verdict,
  verifyExport,
} from "../toolkit/hcl/export";
import { type StageOptions, warn } from "./project";

export type { ExportResult, Verdict };

export interface HclExportOptions extends ExportOptions, Pick<StageOptions, "onEvent" | "onWarnings"> {
  /** Also plans each stack as JSON and as HCL, and compares the two. */
  readonly verify?: boolean;
}

/** Writes one stack's folder, or a whole `cdktf.out`, as `.tf` files. */
export async function hclExport(options: HclExportOptions): Promise<ExportResult & { verdicts?: Verdict[] }> {
  const result = await exportHcl(options);
  warn(options, result.warnings);
  if (!options.verify) return result;

  const tell = (text: string): void => options.onEvent?.({ type: "message", level: "info", text });
  const { length } = result.stacks;
  let done = 0;
  tell(`Planning ${plural(length, "stack")} as JSON and as HCL.`);
  const onVerdict = ({ stack }: Verdict): void => tell(`[${++done}/${length}] ${stack}`);
  return { ...result, verdicts: await verifyExport(result, { ...options, onVerdict }) };
}

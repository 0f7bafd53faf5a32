import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

export const hasApp = (folder: string): boolean => existsSync(join(folder, "cdktf.json"));

/** The folders with a CDKTF app, from this absolute one upwards. */
export function appsAround(folder: string): string[] {
  const above = folder === dirname(folder) ? [] : appsAround(dirname(folder));
  return hasApp(folder) ? [folder, ...above] : above;
}

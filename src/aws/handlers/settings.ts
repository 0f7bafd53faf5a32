import { readFileSync } from "node:fs";
import { join } from "node:path";

/** What the `Handler` construct was given as `settings`. The file lies beside the bundle. */
export function readSettings(): unknown {
  return JSON.parse(readFileSync(join(__dirname, "settings.json"), "utf8"));
}

/** A variable that the handler's construct sets. */
export function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`The variable ${name} is not set.`);
  return value;
}

import { folderWith } from "../../helpers/folders";
import { mirrorform } from "../../helpers/run";

/** `checks` has each check by `name` or `stage name`. Of several under one name, it has the last. */
export async function doctor(args: string[], env: NodeJS.ProcessEnv, cwd = folderWith()) {
  const { status, stdout } = await mirrorform(["doctor", "--json", ...args], { cwd, env });
  const report = JSON.parse(stdout);
  expect(status).toBe(report.ok ? 0 : 1);
  const named = report.checks.map((check) => [[check.stage, check.name].filter(Boolean).join(" "), check]);
  return { ok: report.ok, all: report.checks, checks: Object.fromEntries(named) };
}

export const found = (result: string, message = "", fix?: string) => ({
  result,
  message: expect.stringContaining(message),
  ...(fix && { fix: expect.stringContaining(fix) }),
});

export const withoutCredentials = (env: NodeJS.ProcessEnv) => ({
  ...env,
  AWS_ACCESS_KEY_ID: undefined,
  AWS_SECRET_ACCESS_KEY: undefined,
});

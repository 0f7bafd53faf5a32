import { type Imported, importTunasync } from "../mirror/tunasync/import";
import { type StageOptions, warn } from "./project";

export { toYaml } from "../mirror/tunasync/import";

/** Reads a tunasync worker's `worker.conf` as the mirrors of a site file. */
export function importWorker(options: StageOptions & { readonly file: string }): Imported {
  const imported = importTunasync(options.file);
  const secrets = imported.secrets.map(({ ssm, holds, at }) => ({
    message: `A secret has become a reference to ${ssm}.`,
    fix: `Create that SSM parameter as a SecureString, with ${holds}.`,
    at,
  }));
  warn(options, [...imported.warnings, ...secrets]);
  return imported;
}

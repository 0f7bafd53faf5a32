import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { renderNginx } from "../../mirror/nginx/config";
import { PORTAL_PATHS, renderPortal } from "../../mirror/portal";
import type { Stage } from "../../mirror/site/model";
import { ensureTools } from "../../sandbox/toolchain/tools";
import { serveComputedFiles } from "./computed";
import { linklessMount } from "./linkless";
import { startNginx } from "./nginx";
import { ADDRESS } from "./port";

interface TreeOptions {
  readonly root: string;
  readonly port: number;
  /** Where users reach the site, which may be through another server. */
  readonly url: string;
  readonly onLog?: ((text: string) => void) | undefined;
}

export interface Preview {
  /** With no slash at the end. */
  readonly url: string;
  /** Settles once it has ended and its files are gone: true if it was told to end. */
  readonly ended: Promise<boolean>;
  stop(): Promise<void>;
}

/** Serves a local tree and the portal on loopback, with the configuration that the stage's servers get. Returns once it listens. */
export async function serveTree(stage: Stage, options: TreeOptions): Promise<Preview> {
  const { root, port, url } = options;
  const env = { ...process.env, ...(await ensureTools(["servers"])) };
  const folder = mkdtempSync(join(resolve(tmpdir()), "mirrorform-preview-"));
  const computed = await serveComputedFiles(stage, url, ADDRESS);
  const cleanUp = (): void => {
    computed.stop();
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    const linkless = linklessMount(root, folder, env);
    const files = renderNginx(stage, {
      root,
      linklessRoot: linkless?.path,
      address: ADDRESS,
      port,
      configFolder: folder,
      runFolder: folder,
      portal: { folder: join(folder, "portal"), paths: PORTAL_PATHS, computed },
    });
    writeFiles(folder, files);
    writeFiles(join(folder, "portal"), renderPortal(stage, { url }));
    const nginx = await startNginx(folder, env, { onLog: options.onLog, launcher: linkless?.launcher });
    const ended = nginx.ended.finally(cleanUp);
    const stop = async (): Promise<void> => {
      await Promise.all([nginx.stop(), ended]);
    };
    return { url, ended, stop };
  } catch (error) {
    cleanUp();
    throw error;
  }
}

export function writeFiles(folder: string, files: Record<string, string | Buffer>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

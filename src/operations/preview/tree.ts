import { accessSync, constants, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../../support/errors";
import { hints } from "../../support/hints";
import { renderNginx } from "../../mirror/nginx/config";
import { PORTAL_PATHS, renderPortal } from "../../mirror/portal";
import type { Site, Stage } from "../../mirror/site/model";
import { selectStage } from "../../mirror/site/select-stage";
import { ensureTools } from "../../sandbox/toolchain/tools";
import { serveComputedFiles } from "./computed";
import { linklessMount } from "./linkless";
import { startNginx } from "./nginx";
import { ADDRESS, freePort } from "./port";

export interface PreviewOptions {
  /** Holds a folder for each mirror. */
  readonly root: string;
  /** Without it, or with 0, any free port. */
  readonly port?: number;
  /** Takes what nginx logs once it is up. */
  readonly onLog?: (text: string) => void;
}

export interface Preview {
  /** With no slash at the end. */
  readonly url: string;
  /** Settles once nginx has ended and its files are gone: true if it was told to end. */
  readonly ended: Promise<boolean>;
  stop(): Promise<void>;
}

/** The named stage, or else one with the mirrors of them all. Where stages differ on a mirror, the first decides. */
export function stageToPreview(site: Site, name?: string): Stage {
  if (name !== undefined) return selectStage(site, name);
  const mirrors = new Map(
    site.stages
      .flatMap((stage) => stage.mirrors)
      .reverse()
      // nginx takes names that differ only by case for one.
      .map((each) => [each.name.toLowerCase(), each]),
  );
  return {
    ...selectStage(site, site.stages[0]?.name),
    mirrors: [...mirrors.values()].sort((a, b) => (a.name < b.name ? -1 : 1)),
  };
}

/** Serves a local tree and the portal on loopback, with the configuration that the stage's servers get. Returns once it listens. */
export async function startPreview(stage: Stage, options: PreviewOptions): Promise<Preview> {
  const root = readableFolder(options.root);
  const env = { ...process.env, ...(await ensureTools(["servers"])) };
  const port = await freePort(options.port);
  const url = `http://${ADDRESS}:${port}`;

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

function readableFolder(path: string): string {
  try {
    // The dot makes a plain file fail too. An empty path would become the file system's root.
    accessSync(path && `${path}/.`, constants.R_OK | constants.X_OK);
    return realpathSync.native(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const fault =
      code === "ENOENT" ? "does not exist" : code === "ENOTDIR" ? "is not a folder" : "cannot be read";
    throw new UserError("invalid-file", {
      message: `The root ${JSON.stringify(path)} ${fault}.`,
      fix: `Give ${hints().option("root")} a folder that holds a folder for each mirror.`,
    });
  }
}

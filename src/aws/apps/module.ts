import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { posix, relative, resolve, sep } from "node:path";
import { UserError } from "../../support/errors";
import { packagePath } from "../../support/package";
import { suggest } from "../../support/suggest";
import {
  type ModuleInterface,
  type ProviderUse,
  readModule,
  readProviderUse,
} from "../../toolkit/hcl/module";
import type { App } from "../../mirror/site/resolve/apps";
import { quote } from "../../support/secrets/names";
import { fetchPinned, remoteAddress, SHIPPED } from "./pins";

/** An app's module, wherever it came from. */
export interface AppModule extends ModuleInterface {
  readonly use: ProviderUse;
  /** What the stack gives Terraform. */
  readonly call: { readonly source: string; readonly version?: string };
  /** The folders that go into the stack's own, so that it stands alone. */
  readonly copies: readonly { readonly from: string; readonly to: string; readonly except?: string[] }[];
}

export async function loadModule({ name, source }: App): Promise<AppModule> {
  const address = remoteAddress(source);
  if (address) {
    const { module, folder, call } = await fetchPinned(address, source);
    return { ...module, use: readProviderUse(folder, module), call, copies: [] };
  }

  const isShipped = source.text.startsWith(SHIPPED);
  const folder = isShipped ? shippedFolder(source) : localFolder(source);
  const module = readModule(relative(".", folder) || ".");
  // The copy keeps as many of the folders above it as the module's `../` calls climb.
  const levels = Math.max(0, ...module.localModules.map((path) => path.split("/").lastIndexOf("..") + 1));
  const path = isShipped
    ? `modules/${source.text.slice(SHIPPED.length)}`
    : posix.join("assets", name, ...(levels > 0 ? folder.split(sep).slice(-levels) : []));
  const except = isShipped ? ["README.md", "examples", "tests", ".terraform.lock.hcl"] : undefined;
  return {
    ...module,
    use: readProviderUse(folder, module),
    call: { source: `./${path}` },
    copies: [".", ...module.localModules]
      .map((part) => ({ from: resolve(folder, part), to: posix.join(path, part), except }))
      .filter(({ from }) => existsSync(from)),
  };
}

function shippedFolder({ text, at }: App["source"]): string {
  const name = text.slice(SHIPPED.length);
  const names = readdirSync(packagePath("modules"));
  if (names.includes(name)) return packagePath("modules", name);
  throw new UserError("not-found", {
    message: `mirrorform has no module ${quote(name)}.`,
    fix: suggest(name, names),
    at,
  });
}

function localFolder({ text, base, at }: App["source"]): string {
  const folder = resolve(base, text);
  if (existsSync(folder) && statSync(folder).isDirectory()) return realpathSync(folder);
  throw new UserError("not-found", {
    message: `There is no folder ${quote(text)}.`,
    fix: "Give the module's path from the file that names it.",
    at,
  });
}

import { existsSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { writeLauncher } from "../../support/programs";

const TERRAFORM_REGISTRY = "registry.terraform.io";
const REGISTRIES = [TERRAFORM_REGISTRY, "registry.opentofu.org"];

/**
 * Lays out the providers of a conda prefix as a filesystem mirror that serves Terraform and OpenTofu.
 * It holds launchers, since every command hashes a provider's folder, and the AWS binary is 1.2 GB.
 */
export function writeProviderMirror(prefix: string, mirror: string): void {
  const plugins = join(prefix, "plugins", TERRAFORM_REGISTRY);
  if (!existsSync(plugins)) return;
  for (const entry of readdirSync(plugins, { recursive: true, withFileTypes: true })) {
    if (entry.isDirectory()) continue;
    const binary = join(entry.parentPath, entry.name);
    for (const registry of REGISTRIES)
      writeLauncher(join(mirror, registry, relative(plugins, binary)), [binary]);
  }
}

/** CLI configuration that takes providers from these mirrors and from nowhere else. */
export function mirrorConfig(mirrors: readonly string[]): string {
  const blocks = mirrors.map((path) => `  filesystem_mirror {\n    path = ${JSON.stringify(path)}\n  }\n`);
  return `provider_installation {\n${blocks.join("")}}\n`;
}

/** CLI configuration for when there is no mirror: each provider is downloaded once, not once a stack. */
export function downloadConfig(cache: string): string {
  return `plugin_cache_dir = ${JSON.stringify(cache)}\nplugin_cache_may_break_dependency_lock_file = true\n`;
}

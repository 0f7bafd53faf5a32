import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TerraformElement, type TerraformStack } from "cdktf";
import { packagePath } from "../../support/package";

/** Copies the modules that a stack calls through `generated/` into its folder, so that the folder stands alone. */
export function copyOwnModules(stack: TerraformStack, folder: string): void {
  const names = new Set<string>();
  for (const construct of stack.node.findAll()) {
    if (!TerraformElement.isTerraformElement(construct) || !("source" in construct)) continue;
    const name = /^\.\/modules\/([\w-]+)$/.exec(String(construct.source))?.[1];
    if (name && existsSync(packagePath("modules", name))) names.add(name);
  }
  // The set grows by the modules that these call.
  for (const name of names) {
    const [from, to] = [packagePath("modules", name), join(folder, "modules", name)];
    mkdirSync(to, { recursive: true });
    for (const file of readdirSync(from).filter((entry) => /\.(tf|js)$/.test(entry))) {
      const text = readFileSync(join(from, file), "utf8");
      writeFileSync(join(to, file), text);
      for (const [, sibling] of text.matchAll(/source\s*=\s*"\.\.\/([\w-]+)"/g))
        if (sibling) names.add(sibling);
    }
  }
}

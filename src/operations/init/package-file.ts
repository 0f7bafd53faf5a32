import { readFileSync } from "node:fs";
import { applyEdits, modify } from "jsonc-parser";
import { type JsonNode, readJson } from "../../support/json";
import { packagePath } from "../../support/package";

/** What a project runs or imports itself. npm leaves the dependencies of a linked package out of its reach. */
const COMPANIONS = {
  dependencies: ["@cdktf/provider-aws", "cdktf", "cdktf-cli", "constructs", "tsx"],
  devDependencies: ["@types/node", "typescript"],
};
const SECTIONS = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];

export function versionIn(manifest: JsonNode, name: string): string | undefined {
  return SECTIONS.map((section) => manifest.get(section)?.get(name)?.string).find(
    (each) => each !== undefined,
  );
}

/** The command that runs `main.ts`. What loads before tsx escapes its hooks, which slow every `require`. */
export function appCommand(manifest?: JsonNode): string {
  return manifest?.get("type")?.string === "module"
    ? "node --import tsx main.ts"
    : "node --require mirrorform --require tsx/cjs main.ts";
}

function needs(origin: string): Record<string, Record<string, string | undefined>> {
  const ours = readJson(packagePath("package.json"));
  const versions = (names: string[]): Record<string, string | undefined> =>
    Object.fromEntries(names.sort().map((name) => [name, versionIn(ours, name) ?? origin]));
  return {
    dependencies: versions([...COMPANIONS.dependencies, "mirrorform"]),
    devDependencies: versions([...COMPANIONS.devDependencies]),
  };
}

export function newPackageFile(name: string, origin: string): string {
  // npm refuses to install a package below one of the same name.
  const manifest = { name: name === "mirrorform" ? "mirror" : name, private: true, ...needs(origin) };
  return `${JSON.stringify(manifest, null, 2)}\n`;
}

/** The text of an existing package.json with the dependencies that it lacks, and its own layout. */
export function completedPackageFile(manifest: JsonNode, origin: string): string {
  for (const node of [manifest, ...SECTIONS.map((section) => manifest.get(section))])
    if (node && node.type !== "object") throw node.error("This is not an object.", "Write it as { ... }.");

  const [, mark = "", original = ""] = /^(\uFEFF?)([^]*)$/.exec(readFileSync(manifest.at.file, "utf8")) ?? [];
  const indent = /^[ \t]+(?=")/m.exec(original)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  let text = original;
  for (const [section, versions] of Object.entries(needs(origin))) {
    for (const [name, version] of Object.entries(versions)) {
      if (versionIn(manifest, name) !== undefined) continue;
      const getInsertionIndex = (keys: string[]): number => {
        const next = manifest.get(section) ? keys.findIndex((key) => key > name) : -1;
        return next === -1 ? keys.length : next;
      };
      text = applyEdits(
        text,
        modify(text, [section, name], version, { formattingOptions, getInsertionIndex }),
      );
    }
  }
  return mark + text;
}

import { readFileSync } from "node:fs";
import Mustache from "mustache";
import { packagePath } from "../../support/package";

/**
 * Renders `templates/<name>.mustache`. The tags are `<% %>`, since workflows are full of braces. Nothing is escaped:
 * each value is either checked to be a plain word, or already quoted for the file's language.
 */
export function render(name: string, view: object = {}): string {
  const template = readFileSync(packagePath("templates", `${name}.mustache`), "utf8");
  return Mustache.render(template, view, {}, { tags: ["<%", "%>"], escape: String });
}

import * as fs from "node:fs";
import * as path from "node:path";
import * as cdktf from "cdktf";
import type { Construct } from "constructs";

const copies = new WeakMap<cdktf.TerraformStack, string>();

/**
 * Copies the module into the stack's folder, once, and returns the `source` that leads to the copy.
 * `folder` leads to the module from `here`, and `parts` from the module to what it needs. The copy keeps the last
 * `levels` names of the module's path, so that its `../` calls stay inside.
 */
export function copyModule(
  scope: Construct,
  here: string,
  { name, folder, parts, levels }: { name: string; folder: string; parts: string[]; levels: number },
): string {
  const stack = cdktf.TerraformStack.of(scope);
  const known = copies.get(stack);
  if (known) return known;

  // A compiler may have put this file up to two folders deeper than its source, as in dist/.
  const found = [".", "..", "../.."].map((up) => path.resolve(here, up, folder)).find(fs.existsSync);
  if (!found) throw new Error(`${name}: no module at ${folder} from ${here}. Bind it again, or pass source.`);
  const kept = found.split(path.sep).slice(-levels).join("/");
  let id = `${name}-source`;
  while (stack.node.tryFindChild(id)) id += "-2";

  // An asset lands in assets/<id>/<assetHash>, so the hashes place all parts in the first one's folder.
  let root = "";
  parts.forEach((part, index) => {
    const asset = new cdktf.TerraformAsset(stack, index ? `${id}-part${index}` : id, {
      path: path.join(found, part),
      assetHash: `${index ? `../../${root}` : "."}/${kept}/${part}`,
    });
    root ||= asset.path.split("/").slice(0, 2).join("/");
  });
  const source = `./${root}/${kept}`;
  copies.set(stack, source);
  return source;
}

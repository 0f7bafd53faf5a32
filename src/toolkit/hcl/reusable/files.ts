// Terraform reads a relative path from the root's folder, which for a module is its caller's.
import { posix } from "node:path";
import { rewriteValue } from "../export/rewrite";
import type { Rewriter } from "../syntax/rewrite";
import { type Expression, keyOf, type Tag, type Template, textOf } from "../syntax/tree";
import type { Part } from "./part";
import { rewriteValues } from "./text";

const READS_A_FILE = /^(file(base64)?(md5|sha\d+)?|fileexists|fileset|templatefile|abspath)$/;
const NAMES_A_FILE = /(^|_)(file|filename|source|dir|path|archive|chart|context)$/;
/** An object's key is often its file's path. */
const NAMES_NO_FILE = /(^|_)(key|prefix|description)$|^name$/;
/** Where cdktf puts a `TerraformAsset`, at the start of a word. */
const ASSET = /(?<=^|[\s"'=])(?:\.\/)?(?=assets\/[^\s"'/]+)/g;

const OWN_FOLDER: Expression = {
  kind: "traversal",
  source: { kind: "name", text: "path" },
  steps: [".module"],
};
const OWN_TAG: Tag = { expression: OWN_FOLDER };

const ownFolder: Rewriter = (node) => {
  if (node.kind !== "traversal" || node.source.kind !== "name" || node.source.text !== "path") return node;
  return node.steps.some((step) => /^(root|cwd)$/.test(keyOf(step) ?? "")) ? OWN_FOLDER : node;
};

/** Makes each path to one of a part's own files start at the part's folder. */
export function anchorFiles(part: Part): void {
  const paths = new Set([...part.files.keys()].flatMap(withFolders));
  const has = (path: string): boolean => paths.has(posix.normalize(path).replace(/\/$/, ""));

  const anchored = (node: Expression): Expression => {
    const [start, ...rest] = node.kind === "template" ? node.parts : [];
    if (typeof start !== "string") return node;
    const known = rest.length === 0 ? start : start.replace(/[^/]*$/, "");
    return has(known)
      ? { kind: "template", parts: [OWN_TAG, `/${start.replace(/^\.\//, "")}`, ...rest] }
      : node;
  };
  const inCalls: Rewriter = (node) => {
    const [path, ...rest] = node.kind === "call" && READS_A_FILE.test(node.name) ? node.items : [];
    const moved = path && anchored(path);
    return node.kind === "call" && moved && moved !== path ? { ...node, items: [moved, ...rest] } : node;
  };
  const assets: Rewriter = (node) => {
    if (node.kind !== "template") return node;
    const parts = node.parts.flatMap((piece, index): Template["parts"] => {
      if (typeof piece !== "string") return [piece];
      const starts = [...piece.matchAll(ASSET)].filter(
        (found) =>
          (index === 0 || found.index > 0) &&
          has(/^(\.\/)?assets\/[^\s"'/]+/.exec(piece.slice(found.index))?.[0] ?? ""),
      );
      return [
        piece.slice(0, starts[0]?.index),
        ...starts.flatMap((found, at) => [
          OWN_TAG,
          `/${piece.slice(found.index + found[0].length, starts[at + 1]?.index)}`,
        ]),
      ];
    });
    return parts.length === node.parts.length
      ? node
      : { kind: "template", parts: parts.filter((each) => each !== "") };
  };

  for (const [attribute] of part.expressions()) {
    attribute.value = rewriteValue(attribute.value, ownFolder);
    rewriteValues(attribute, inCalls);
    if (!NAMES_NO_FILE.test(attribute.name)) rewriteValues(attribute, assets);
    const { json } = attribute.value;
    if (NAMES_A_FILE.test(attribute.name) && typeof json === "string" && has(json))
      rewriteValues(attribute, (node) => (textOf(node) === undefined ? node : anchored(node)));
  }
}

const withFolders = (path: string): string[] =>
  path === "." ? [] : [path, ...withFolders(posix.dirname(path))];

import { readdirSync, readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";
import { packagePath } from "../../src/support/package";

const markdown = new MarkdownIt({ html: true });

/** As GitHub makes an anchor of a heading. */
const slug = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

/** A page's anchors, links, code spans and blocks. A block's `at` is `path#anchor`, with the heading above it. */
export function readPage(path: string) {
  const text = readFileSync(packagePath(path), "utf8");
  const page = { path, text, anchors: [], links: [], spans: [], blocks: [] };
  const tokens = markdown.parse(text, {});
  for (const [index, { type, info, content, children }] of tokens.entries()) {
    if (type === "fence" || type === "code_block")
      page.blocks.push({ at: `${path}#${page.anchors.at(-1)}`, path, language: info, code: content });
    if (tokens[index - 1]?.type === "heading_open")
      page.anchors.push(slug(children.map((child) => child.content).join("")));
    for (const child of children ?? []) {
      if (child.type === "code_inline") page.spans.push(child.content);
      if (child.type === "link_open") page.links.push(child.attrGet("href"));
      if (child.type === "image") page.links.push(child.attrGet("src"));
    }
  }
  return page;
}

export const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "examples/README.md",
  ...readdirSync(packagePath("docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
  ...readdirSync(packagePath("modules")).map((name) => `modules/${name}/README.md`),
].map(readPage);

export const BLOCKS = PAGES.flatMap(({ blocks }) => blocks);

export const blocksIn = (language: string) => BLOCKS.filter((block) => block.language === language);

/** The code under one heading. */
export function printed(at: string, language = "sh"): string[] {
  const found = blocksIn(language).filter((block) => block.at === at);
  if (found.length === 0) throw new Error(`${at} has no ${language} block.`);
  return found.map(({ code }) => code);
}

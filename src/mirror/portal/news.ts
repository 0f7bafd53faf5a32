import { createRequire } from "node:module";
import type markdownIt from "markdown-it";
import type { Portal } from "../site/model";

export interface Post {
  readonly page: string;
  readonly date: string;
  readonly title: string;
  readonly html: string;
}

const SCHEME = /^[^/?#]*:/;
const isSafeLink = (url: string): boolean => !SCHEME.test(url) || /^(https?|mailto):/i.test(url);
const isOnThisHost = (url: string): boolean => !SCHEME.test(url) && !url.startsWith("//");

/** The first heading becomes the title. Without one, the file's name does. */
export function renderPosts(news: Portal["news"]): Post[] {
  if (news.length === 0) return [];
  // Loaded here, so that a site without news doesn't wait for it.
  const MarkdownIt = createRequire(__filename)("markdown-it") as typeof markdownIt;
  const markdown = new MarkdownIt({ html: false });
  markdown.validateLink = isSafeLink;

  return news.map(({ slug, date, markdown: text }) => {
    const tokens = markdown.parse(text, {});
    const start = tokens.findIndex(({ type }) => type === "heading_open");
    const heading = start < 0 ? [] : (tokens.splice(start, 3)[1]?.children ?? []);

    for (const token of tokens.flatMap((block) => [block, ...(block.children ?? [])])) {
      // The title is the page's only first-level heading, and the security policy allows no inline style.
      if (token.tag === "h1") token.tag = "h2";
      token.attrs = token.attrs?.filter(([name]) => name !== "style") ?? null;
      if (token.type === "image" && !isOnThisHost(String(token.attrGet("src")))) token.type = "text";
    }
    const title = heading.map(({ content }) => content).join("");
    return {
      page: `news/${slug}.html`,
      date,
      title: title.trim() || slug,
      html: markdown.renderer.render(tokens, markdown.options, {}),
    };
  });
}

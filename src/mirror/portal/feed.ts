import type { Post } from "./news";
import { linkTo } from "./paths";

// XML has no way to write most control characters.
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const escape = (text: string): string =>
  text.replace(NOT_XML, "").replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
const updated = (date: string): string => `<updated>${date}T00:00:00Z</updated>`;

/** An Atom feed. It is as old as its newest post, so that rendering again changes nothing. */
export function renderFeed(title: string, url: string, posts: readonly Post[]): string {
  const entries = posts.map((post) => {
    const link = escape(url + linkTo(post.page, "en"));
    return `<entry>
<id>${link}</id><link href="${link}"/><title>${escape(post.title)}</title>${updated(post.date)}
<content type="html" xml:base="${link}">${escape(post.html)}</content>
</entry>
`;
  });
  const home = escape(url);
  return `<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>${home}/</id><link href="${home}/"/><link rel="self" href="${home}/feed.xml"/>
<title>${escape(title)}</title><author><name>${escape(title)}</name></author>${updated(posts[0]?.date ?? "1970-01-01")}
${entries.join("")}</feed>
`;
}

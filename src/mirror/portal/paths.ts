export const LANGUAGES = ["en", "zh"] as const;
export type Language = (typeof LANGUAGES)[number];

/** What CloudFront takes from the bucket for the portal, besides `/static/*`. */
export const PORTAL_PATHS = [
  "/index.html",
  "/404.html",
  "/feed.xml",
  "/robots.txt",
  "/mirrorz.json",
  "/assets/*",
  "/help/*",
  "/news/*",
  "/status/*",
  "/zh/*",
] as const;

/** Names don't change with content, so nothing may be kept for long. */
export const PORTAL_CACHE_CONTROL = "public, max-age=300";

export const CONTENT_TYPES = {
  html: "text/html; charset=utf-8",
  css: "text/css; charset=utf-8",
  js: "text/javascript; charset=utf-8",
  xml: "application/atom+xml; charset=utf-8",
  txt: "text/plain; charset=utf-8",
  svg: "image/svg+xml",
  png: "image/png",
} as const;

export const HOME = "index.html";
export const STATUS = "status/index.html";
export const NEWS = "news/index.html";
export const helpPage = (mirror: string): string => `help/${mirror}.html`;

export const fileOf = (page: string, language: Language): string =>
  language === "en" ? page : `${language}/${page}`;

/** Links name the file, since CloudFront finds an index page only at the top. */
export function linkTo(page: string, language: Language): string {
  const file = fileOf(page, language);
  return file === HOME ? "/" : `/${file.split("/").map(encodeURIComponent).join("/")}`;
}

/** @jsxRuntime automatic @jsxImportSource preact */
import type { JSX } from "preact";
import { renderToString } from "preact-render-to-string";
import type { AppSections, Review } from "../model";
import { title as titleOf } from "../outline";
import { onlyInline } from "./csp";
import { Report } from "./report";
import { SCRIPT } from "./script";
import { STYLE } from "./style";

const POLICY = onlyInline(STYLE, SCRIPT);

function Page({ review, app }: { review: Review; app: AppSections }): JSX.Element {
  const { stage, createdAt } = review;
  const title = `${titleOf(review)} ${stage}`;
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <style dangerouslySetInnerHTML={{ __html: STYLE }} />
      </head>
      <body>
        <header class="bar">
          <h1>{title}</h1>
          <p class="made">
            mirrorform ·{" "}
            <time dateTime={createdAt}>{createdAt.replace(/T(\d\d:\d\d)[\d:.]*Z$/, " $1 UTC")}</time>
          </p>
        </header>
        <main>
          <Report review={review} app={app} />
        </main>
        <script type="module" dangerouslySetInnerHTML={{ __html: SCRIPT }} />
      </body>
    </html>
  );
}

/** One page that needs no other file, no network and no JavaScript. */
export function renderHtml(review: Review, app: AppSections): string {
  return `<!doctype html>\n${renderToString(<Page review={review} app={app} />)}\n`;
}

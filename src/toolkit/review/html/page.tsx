/** @jsxRuntime automatic @jsxImportSource preact */
import type { JSX } from "preact";
import { renderToString } from "preact-render-to-string";
import type { Review } from "../model";
import { onlyInline } from "./policy";
import { Report } from "./report";
import { SCRIPT } from "./script";
import { STYLE } from "./style";

const POLICY = onlyInline(STYLE, SCRIPT);

function Page({ review }: { review: Review }): JSX.Element {
  const { stage, mode, createdAt } = review;
  const title = `${mode === "destroy" ? "Plan to destroy" : "Plan for"} ${stage}`;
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
          <Report review={review} />
        </main>
        <script type="module" dangerouslySetInnerHTML={{ __html: SCRIPT }} />
      </body>
    </html>
  );
}

/** One page that needs no other file, no network and no JavaScript. */
export function renderHtml(review: Review): string {
  return `<!doctype html>\n${renderToString(<Page review={review} />)}\n`;
}

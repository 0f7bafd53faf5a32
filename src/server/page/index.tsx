/** @jsxRuntime automatic @jsxImportSource preact */
import { readFileSync } from "node:fs";
import { renderToString } from "preact-render-to-string";
import { packagePath } from "../../support/package";
import { onlyInline, SCRIPT, STYLE } from "../../operations/report-shell";
import { APP_STYLE } from "./style";

/** The server's one page. It holds no data, so anyone may have it: its script asks the API with a token. */
export function renderPage(): { html: string; csp: string } {
  const style = STYLE + APP_STYLE;
  const scripts = [SCRIPT, readFileSync(packagePath("dist/server/app.js"), "utf8")];
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>mirrorform</title>
        <link rel="icon" href="data:," />
        <style dangerouslySetInnerHTML={{ __html: style }} />
      </head>
      <body>
        <noscript>This page needs JavaScript. The API is described at /openapi.json.</noscript>
        {scripts.map((script) => (
          <script type="module" dangerouslySetInnerHTML={{ __html: script }} />
        ))}
      </body>
    </html>
  );
  return {
    html: `<!doctype html>\n${renderToString(page)}\n`,
    // In another site's frame, a click could be steered onto the button that approves.
    csp: `${onlyInline(style, ...scripts)}; connect-src 'self'; img-src data:; frame-ancestors 'none'`,
  };
}

/** @jsxRuntime automatic @jsxImportSource preact */
import type { JSX } from "preact";
import { type Mark, markOf, MARKS } from "../marks";
import type { AppSections, Counts, Review } from "../model";
import { Attention } from "./attention";
import { Changes } from "./changes";
import { Drawing } from "./drawing";

function Marked({ mark, text }: { mark: Mark; text: string }): JSX.Element {
  return (
    <li class={mark}>
      <b class="sign" aria-hidden="true">
        {MARKS[mark].glyph}
      </b>{" "}
      {text}
    </li>
  );
}

function Totals({ counts }: { counts: Counts }): JSX.Element {
  const totals = { ...counts, state: counts.move + counts.import };
  const marks = (Object.keys(MARKS) as Mark[]).filter((mark) => totals[mark] > 0);
  return (
    <ul class="counts">
      {marks.map((mark) => (
        <Marked mark={mark} text={`${totals[mark]} to ${MARKS[mark].label}`} />
      ))}
    </ul>
  );
}

function Figure({ stacks }: Pick<Review, "stacks">): JSX.Element {
  const marks = new Set(stacks.flatMap(({ changes }) => changes.map(({ action }) => markOf(action))));
  return (
    <figure>
      <a class="skip" href="#changes">
        Skip the drawing
      </a>
      <div class="canvas">
        <Drawing stacks={stacks} />
      </div>
      <figcaption>
        <ul class="legend">
          {[...marks].map((mark) => (
            <Marked mark={mark} text={MARKS[mark].label} />
          ))}
        </ul>
        Each square is a resource; blank ones stay. Arrows lead to dependent stacks.
      </figcaption>
    </figure>
  );
}

/** All that a report says under its title. It renders in Node and in a browser, and needs `STYLE`. */
export function Report({ review, app }: { review: Review; app: AppSections }): JSX.Element {
  const { verdict, counts, stacks } = review;
  return (
    <>
      <div class={`verdict bar ${verdict.level}`}>
        <p>{verdict.text}</p>
        <Totals counts={counts} />
      </div>
      <div class="columns">
        <Attention review={review} app={app} />
        <Figure stacks={stacks} />
        <Changes stacks={stacks} />
      </div>
    </>
  );
}

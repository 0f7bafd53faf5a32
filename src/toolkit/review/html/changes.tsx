/** @jsxRuntime automatic @jsxImportSource preact */
import type { JSX } from "preact";
import { markOf, MARKS } from "../marks";
import type { DiffLine, ResourceReview, StackReview } from "../model";
import { changeAnchor, stackAnchor } from "./anchors";

/** In a plan with more changes than this, additions start folded: what exists already is what can break. */
const MOST_UNFOLDED = 20;
const LINE_CLASS = { "+": "create", "-": "delete", "~": "update", "": "context" };

function Diff({ lines }: { lines: readonly DiffLine[] }): JSX.Element {
  return (
    <div class="diff">
      {lines.map(({ sign, depth, text, note }) => (
        <div class={sign === "~" && text.includes(" -> ") ? "update value" : LINE_CLASS[sign]}>
          <b>{`${"  ".repeat(depth)}${sign || " "} `}</b>
          <span>
            {text}
            {note && (
              <i
                class={note.includes("forces replacement") ? "forces" : undefined}
              >{`${text && " "}# ${note}`}</i>
            )}
          </span>
        </div>
      ))}
    </div>
  );
}

function Resource({
  stack,
  change,
  open,
}: {
  stack: StackReview;
  change: ResourceReview;
  open: boolean;
}): JSX.Element {
  const mark = markOf(change.action);
  const users = change.action === "create" ? [] : stack.edges.filter(({ to }) => to === change.address);
  return (
    <details class={`change ${mark}`} id={changeAnchor(stack.name, change.address)} open={open}>
      <summary>
        <b class="sign" aria-hidden="true">
          {change.sign || MARKS[mark].glyph}
        </b>{" "}
        <code>{change.address}</code> <span>{change.headline}</span>
      </summary>
      {change.notes.map((note) => (
        <p>{note}</p>
      ))}
      {change.lines.length > 0 && <Diff lines={change.lines} />}
      {users.length > 0 && (
        <p>
          Used by <code>{users.map(({ from }) => from).join(", ")}</code>
        </p>
      )}
    </details>
  );
}

/** Every change, stack by stack. The script reveals the tools, which would do nothing without it. */
export function Changes({ stacks }: { stacks: readonly StackReview[] }): JSX.Element {
  const total = stacks.reduce((sum, { changes }) => sum + changes.length, 0);
  return (
    <section id="changes">
      <div class="bar">
        <h2>Changes</h2>
        {total > 0 && (
          <div id="tools">
            <span id="shown" role="status" />
            <input id="filter" type="search" aria-label="Filter changes" placeholder="Filter" />
            <button id="expand" type="button">
              Expand all
            </button>
            <button id="collapse" type="button">
              Collapse all
            </button>
          </div>
        )}
      </div>
      {stacks.map((stack) => (
        <section class="stack" id={stackAnchor(stack.name)}>
          <h3>
            {stack.name} <b class={`tag ${stack.certainty}`}>{stack.certainty}</b>{" "}
            <span>{stack.summary}</span>
          </h3>
          {stack.changes.map((change) => (
            <Resource
              stack={stack}
              change={change}
              open={total <= MOST_UNFOLDED || change.action !== "create"}
            />
          ))}
          {stack.outputs.length > 0 && (
            <details class="change" open={total <= MOST_UNFOLDED}>
              <summary>Changes to outputs</summary>
              <Diff lines={stack.outputs} />
            </details>
          )}
        </section>
      ))}
    </section>
  );
}

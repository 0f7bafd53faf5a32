/** @jsxRuntime automatic @jsxImportSource preact */
import type { ComponentChildren, JSX } from "preact";
import { COST_TITLE, costEntries } from "../cost";
import type { AppSections, Concern, Review, ReviewedFinding } from "../model";
import { leftOutEntries, renameEntries, RENAMES_TITLE } from "../outline";
import { changeAnchor, stackAnchor } from "./anchors";

/** Items past this many are folded, so that one long list can't hide the next. */
const MOST_SHOWN = 6;

type Tone = Review["verdict"]["level"];

function Topic({
  title,
  tone,
  items,
}: {
  title: string;
  tone: Tone;
  items: readonly ComponentChildren[];
}): JSX.Element | null {
  if (items.length === 0) return null;
  const rows = items.map((item) => <li>{item}</li>);
  const folded = tone === "danger" ? [] : rows.splice(MOST_SHOWN);
  return (
    <section class={`topic ${tone}`}>
      <h2>{title}</h2>
      <ul>{rows}</ul>
      {folded.length > 0 && (
        <details>
          <summary>{folded.length} more</summary>
          <ul>{folded}</ul>
        </details>
      )}
    </section>
  );
}

const STATUS = {
  refuses: <b class="tag danger">refuses the plan</b>,
  warns: <b class="tag caution">warning</b>,
  waived: <b class="tag">waived</b>,
};

function findingTone(findings: readonly ReviewedFinding[]): Tone {
  if (findings.some(({ status }) => status === "refuses")) return "danger";
  return findings.some(({ status }) => status === "warns") ? "caution" : "unchanged";
}

/** Returns what was looked for and not found. It is left out if a stack is blocked, or beside a danger. */
function allClear({ verdict, stacks, dataAtRisk, replacements, access, findings }: Review): string[] {
  if (verdict.level === "danger" || stacks.some(({ status }) => status === "blocked")) return [];
  return Object.entries({
    "No data at risk": dataAtRisk,
    "No replacements": replacements,
    "No wider access found": access,
    "No policy findings": findings,
  }).flatMap(([text, found]) => (found.length === 0 ? [text] : []));
}

/** What a reviewer must see before any diff. */
export function Attention({ review, app }: { review: Review; app: AppSections }): JSX.Element {
  const targets = new Set(
    review.stacks.flatMap(({ name, changes }) => [
      stackAnchor(name),
      ...changes.map(({ address }) => changeAnchor(name, address)),
    ]),
  );
  const link = (anchor: string, text: ComponentChildren): ComponentChildren =>
    targets.has(anchor) ? <a href={`#${anchor}`}>{text}</a> : text;
  const place = (stack: string, address?: string): JSX.Element => (
    <span class="place">
      {address ? (
        <>
          {stack && `${stack} / `}
          {link(changeAnchor(stack, address), <code>{address}</code>)}
        </>
      ) : (
        link(stackAnchor(stack), stack)
      )}
    </span>
  );
  const concern = ({ stack, address, text }: Concern): JSX.Element => (
    <>
      {place(stack, address)} {text}
    </>
  );
  const clear = allClear(review);
  // The server's page also shows the reports that an earlier release stored.
  const { outages = [] }: Partial<Review> = review;

  return (
    <div class="attention">
      <Topic title="Data at risk" tone="danger" items={review.dataAtRisk.map(concern)} />
      <Topic
        title={RENAMES_TITLE}
        tone="caution"
        items={renameEntries(review).map(({ stack = "", address, text, snippets = [] }) => (
          <>
            {place(stack, address)} {text}
            {snippets.map(({ lines }) => (
              <pre>{lines.join("\n")}</pre>
            ))}
          </>
        ))}
      />
      <Topic title="Outage" tone="danger" items={outages.map(concern)} />
      <Topic
        title="Not known exactly"
        tone={review.uncertain.some(({ certainty }) => certainty === "blocked") ? "caution" : "unchanged"}
        items={review.uncertain.map(({ stack, certainty, reason }) => (
          <>
            {place(stack)} <b class={`tag ${certainty}`}>{certainty}</b> {reason}
          </>
        ))}
      />
      <Topic
        title="Left out"
        tone="unchanged"
        items={leftOutEntries(review).map(({ stack, text }) => `${stack}: ${text}`)}
      />
      <Topic title="Replacements" tone="caution" items={review.replacements.map(concern)} />
      <Topic
        title="Wider access"
        tone={review.access.some((grant) => grant.public) ? "danger" : "caution"}
        items={review.access.map((grant) => (
          <>
            {place(grant.stack, grant.address)} <b class="tag">{grant.kind === "iam" ? "IAM" : "network"}</b>{" "}
            {grant.public && <b class="tag danger">public</b>} {grant.text}
          </>
        ))}
      />
      <Topic
        title="Findings and waivers"
        tone={findingTone(review.findings)}
        items={review.findings.map(({ stack, address, status, rule, message, fix, steps, waiver }) => (
          <>
            {place(stack, address)} {STATUS[status]} <code>{rule}</code>: {message}
            {fix && <p>Fix: {fix}</p>}
            {steps?.map((step) => (
              <p>
                <code>{step}</code>
              </p>
            ))}
            {waiver && (
              <p>
                {waiver.expired ? "Waiver expired on" : "Waived until"} {waiver.expires}: {waiver.reason}
              </p>
            )}
          </>
        ))}
      />
      <Topic title={app.effectsTitle} tone="routine" items={review.effects} />
      <Topic
        title={COST_TITLE}
        tone="unchanged"
        items={costEntries(review.cost).map(({ stack = "", address, text }) => (
          <>
            {address && place(stack, address)} {text}
          </>
        ))}
      />
      <Topic title={app.costsTitle} tone="unchanged" items={app.costs} />
      {clear.length > 0 && (
        <ul class="clear">
          {clear.map((text) => (
            <li>{text}</li>
          ))}
        </ul>
      )}
    </div>
  );
}

/** @jsxRuntime automatic @jsxImportSource preact */
import type { JSX } from "preact";
import { stackAnchor, Drawing, type DrawnStack } from "../../../operations/report-parts";
import { plural, printable } from "../../../support/wording";
import type { Outputs, Resources, Stacks } from "../../schemas";
import { showValue, Time } from "./pieces";

type Deployed = Pick<Stacks, "stacks"> & Pick<Resources, "resources">;

/** The report's drawing, of what exists now, and the same as a list for those who can't point at a square. */
export function ResourceMap({ stacks, resources }: Deployed): JSX.Element {
  const drawn = stacks.map(({ name, dependencies, deployed, locks }): DrawnStack => {
    const nodes = printable(resources.filter(({ stack }) => stack === name));
    return {
      name,
      dependencies,
      certainty: "exact",
      status: "unchanged",
      summary:
        (deployed ? plural(nodes.length, "resource") : "not deployed") + (locks.length > 0 ? ", locked" : ""),
      nodes: nodes.map(({ address, type }) => ({ address, type, action: "none", changed: false })),
    };
  });
  const changed = stacks
    .flatMap(({ lastChange }) => lastChange?.at ?? [])
    .sort()
    .at(-1);
  return (
    <>
      <p class="quiet">
        {plural(resources.length, "resource")} in {plural(stacks.length, "stack")}
        {changed && (
          <>
            , last changed <Time at={changed} />
          </>
        )}
      </p>
      <div class="canvas">
        <Drawing stacks={drawn} />
      </div>
      {drawn.map(({ name, summary, nodes }) => (
        <details class="change" id={stackAnchor(name)}>
          <summary>
            <code>{name}</code> <span>{summary}</span>
          </summary>
          <ul class="diff">
            {nodes.map(({ address }) => (
              <li>{address}</li>
            ))}
          </ul>
        </details>
      ))}
    </>
  );
}

export function OutputList({ outputs }: Pick<Outputs, "outputs">): JSX.Element {
  const stacks = Object.entries(outputs).filter(([, values]) => Object.keys(values).length > 0);
  if (stacks.length === 0) return <p class="quiet">No outputs.</p>;
  return (
    <>
      {stacks.map(([stack, values]) => (
        <>
          <h3>{stack}</h3>
          <dl>
            {Object.entries(values).map(([name, value]) => (
              <div>
                <dt>{name}</dt>
                <dd>{showValue(value)}</dd>
              </div>
            ))}
          </dl>
        </>
      ))}
    </>
  );
}

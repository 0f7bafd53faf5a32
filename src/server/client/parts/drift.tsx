/** @jsxRuntime automatic @jsxImportSource preact */
import type { JSX } from "preact";
import { printable } from "../../../support/wording";
import type { Drift } from "../../schemas";
import { showValue, Tag } from "./pieces";

export function DriftResult({ stacks }: Pick<Drift, "stacks">): JSX.Element {
  return (
    <section class="panel">
      <h2>The states against what exists</h2>
      <ul class="rows">
        {stacks.map(({ name, result, reason, resources }) => (
          <li>
            <div class="row">
              <b>{name}</b> <Tag text={result.replace("-", " ")} />
            </div>
            {reason && <p class="notice caution">{reason}</p>}
            {resources.map(({ address, gone, attributes }) => (
              <div class="steps">
                <code>{printable(address)}</code> {gone && <b class="tag danger">gone</b>}
                <dl>
                  {attributes.map(({ path, before, after }) => (
                    <div>
                      <dt>{printable(path)}</dt>
                      <dd>
                        {showValue(before)} → {showValue(after)}
                      </dd>
                    </div>
                  ))}
                </dl>
              </div>
            ))}
          </li>
        ))}
      </ul>
    </section>
  );
}

/** @jsxRuntime automatic @jsxImportSource preact */
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { describeCounts, type Review } from "../../../operations/report-parts";
import { plural } from "../../../support/wording";
import type { ApplyRequest, Run } from "../../schemas";
import { post } from "./api";
import { useAction } from "./hooks";
import { showRun } from "./navigation";
import { Alert } from "./pieces";
import { isApprovable } from "./runs";

/** Losing data and destroying a stage each take a confirmation of their own. */
export function Approval({ run, review }: { run: Run; review: Review }): JSX.Element | null {
  const [allowDataLoss, setAllowDataLoss] = useState(false);
  const [typed, setTyped] = useState("");
  const { busy, error, act } = useAction();
  // A refusal stays in sight, also when it means that the plan can no longer be approved.
  if (!isApprovable(run) && !busy && !error) return null;

  const destroys = review.mode === "destroy";
  const atRisk = review.dataAtRisk.length;
  const confirmed = (atRisk === 0 || allowDataLoss) && (!destroys || typed.trim() === run.stage);
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    const body: ApplyRequest = { allowDataLoss, confirm: destroys ? typed.trim() : undefined };
    act(() => post(`/plans/${run.id}/apply`, body).then(showRun));
  };
  return (
    <form
      class={`panel bar approval ${destroys || atRisk > 0 ? "danger" : "routine"}`}
      aria-label="Approval"
      onSubmit={onSubmit}
    >
      <Alert text={error} />
      <p>
        <b>{run.stage}:</b> {describeCounts(review.counts)}
      </p>
      <div class="actions">
        {atRisk > 0 && (
          <label>
            <input
              type="checkbox"
              checked={allowDataLoss}
              onChange={({ currentTarget }) => setAllowDataLoss(currentTarget.checked)}
            />
            Lose the data in {plural(atRisk, "resource")}
          </label>
        )}
        {destroys && (
          <label>
            Type {run.stage} to confirm{" "}
            <input
              size={10}
              autocomplete="off"
              autocapitalize="off"
              value={typed}
              onInput={({ currentTarget }) => setTyped(currentTarget.value)}
            />
          </label>
        )}
        <button class="primary" disabled={!confirmed || !isApprovable(run)} aria-disabled={busy || undefined}>
          {destroys ? "Approve and destroy" : "Approve and apply"}
        </button>
      </div>
    </form>
  );
}

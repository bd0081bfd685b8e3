import { useMutation } from "@tanstack/preact-query";
import { useEffect, useState } from "preact/hooks";
import { type Analysis, api, type Draws, isActive } from "../api";
import { count } from "../format";
import { Field } from "../parts/fields";
import { Dialog } from "../parts/Dialog";
import { ErrorNotice } from "../parts/Notice";
import { Progress } from "../parts/Progress";
import { pollNow } from "../queries";

const MAX_DRAWS = 10_000;

/** Starts the bootstrap test by itself, the first time, and lets the user stop or extend it. */
export function Bootstrap({ analysis }: { analysis: Analysis }) {
  const { id, blrt_status: status, blrt_draws: draws } = analysis;
  const [asking, setAsking] = useState(false);
  const { mutate, error } = useMutation({
    mutationFn: (draws: Draws | null) => (draws ? api.startBlrt(id, draws) : api.cancelBlrt(id)),
    onSuccess: () => pollNow(id),
  });
  useEffect(() => {
    if (!status) mutate("auto");
  }, [status, mutate]);

  const running = isActive(status) || (!status && !error);
  const outcome =
    status === "done"
      ? `Done, with ${typeof draws === "number" ? count(draws, "draw") : "as many draws as each decision needed"}.`
      : status === "failed"
        ? `Failed. ${analysis.blrt_error}`
        : "Stopped. The draws so far are kept.";

  return (
    <div class="bootstrap" role="group" aria-label="Bootstrap test">
      <strong>Bootstrap test</strong>
      {running ? (
        <Progress status={status} progress={analysis.blrt_progress} />
      ) : (
        <span role="status">{outcome}</span>
      )}
      {status !== "done" && (
        <button class="text-button" onClick={() => mutate(running ? null : (draws ?? "auto"))}>
          {running ? "Stop" : "Resume"}
        </button>
      )}
      {!running && (
        <button class="text-button" onClick={() => setAsking(true)}>
          Set the draws…
        </button>
      )}
      {asking && <DrawsDialog run={mutate} onClose={() => setAsking(false)} />}
      <ErrorNotice error={error} />
    </div>
  );
}

function DrawsDialog({ run, onClose }: { run: (draws: number) => void; onClose: () => void }) {
  const [text, setText] = useState("499");
  const draws = Number(text);
  return (
    <Dialog
      title="Run a fixed number of draws"
      action="Run"
      disabled={!(Number.isInteger(draws) && draws >= 1 && draws <= MAX_DRAWS)}
      onConfirm={() => {
        run(draws);
        onClose();
      }}
      onClose={onClose}
    >
      <Field
        label="Draws for each model"
        hint="From 1 to 10,000. More draws give a more exact p, and take longer."
      >
        <input
          type="number"
          min={1}
          max={MAX_DRAWS}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </Field>
    </Dialog>
  );
}

import { useMutation } from "@tanstack/preact-query";
import { type Analysis, api, isActive } from "../api";
import { ErrorNotice, Notice } from "../parts/Notice";
import { queries, queryClient } from "../queries";

/** Progress and a way to stop while the analysis runs; afterwards, a way to run another. */
export function Status({ analysis, settingsUrl }: { analysis: Analysis; settingsUrl: string }) {
  const cancel = useMutation({
    mutationFn: () => api.cancelAnalysis(analysis.id),
    onSuccess: () => queryClient.invalidateQueries(queries.analysis(analysis.id)),
  });
  if (!isActive(analysis)) {
    return (
      <a class="button" href={settingsUrl}>
        Change items or settings
      </a>
    );
  }
  const { progress, status } = analysis;
  const waiting = status === "queued" ? "Waiting for its turn…" : "Starting…";
  return (
    <div class="running">
      <label>
        <small>{progress?.message || waiting}</small>
        <progress value={progress?.fraction ?? 0} />
      </label>
      <button class="button" disabled={cancel.isPending} onClick={() => cancel.mutate()}>
        Cancel
      </button>
      <ErrorNotice error={cancel.error} />
    </div>
  );
}

/** Says why an analysis ended early. */
export function Outcome({ analysis: { status, error, result } }: { analysis: Analysis }) {
  if (status === "failed") {
    return (
      <Notice tone="error">
        <strong>This analysis failed.</strong> {error}
      </Notice>
    );
  }
  if (status !== "cancelled") return null;
  return (
    <Notice tone="warning">
      <strong>This analysis was cancelled.</strong>{" "}
      {result?.models.length ? "The models that had finished are below." : "No model had finished."}
    </Notice>
  );
}

import { useMutation, useQuery } from "@tanstack/preact-query";
import { useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import { type Analysis, api } from "../api";
import { AnalysisName } from "../dataset/EarlierAnalyses";
import { Dialog } from "../parts/Dialog";
import { Checkbox } from "../parts/fields";
import { ErrorNotice } from "../parts/Notice";
import { queries } from "../queries";
import { toggled } from "../sets";
import { comparisonUrl } from "../urls";

export function OthersDialog({ analysis, onClose }: { analysis: Analysis; onClose: () => void }) {
  const { route } = useLocation();
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const all = useQuery(queries.analyses(analysis.dataset_id));
  const others = all.data?.filter(
    ({ id, status, spec }) =>
      id !== analysis.id && status === "done" && spec.kind === analysis.spec.kind,
  );
  const start = useMutation({
    mutationFn: () => api.startComparison({ analysis_ids: [analysis.id, ...ticked] }),
    onSuccess: ({ id }) => route(comparisonUrl(id)),
  });

  return (
    <Dialog
      title="Compare with other analyses"
      action="Compare"
      disabled={!ticked.size}
      onConfirm={() => start.mutate()}
      onClose={onClose}
    >
      {others?.length === 0 ? (
        <p class="empty">These data have no other finished analysis of this kind yet.</p>
      ) : (
        <fieldset class="options" aria-label="Analyses">
          {others?.map((other) => (
            <Checkbox
              key={other.id}
              checked={ticked.has(other.id)}
              onChange={() => setTicked(toggled(ticked, other.id))}
            >
              <AnalysisName analysis={other} />
            </Checkbox>
          ))}
        </fieldset>
      )}
      <ErrorNotice error={start.error ?? all.error} />
    </Dialog>
  );
}

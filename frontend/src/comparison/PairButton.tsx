import { useQuery } from "@tanstack/preact-query";
import { useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import { type Analysis, classesOf, isFitting, isPanel, type ModelAddress } from "../api";
import { AnalysisName } from "../dataset/EarlierAnalyses";
import { classCount } from "../format";
import { Dialog } from "../parts/Dialog";
import { Segments } from "../parts/fields";
import { ErrorNotice } from "../parts/Notice";
import { queries } from "../queries";
import { pairUrl } from "../urls";

interface Props {
  analysis: Analysis;
  nClasses: number;
}

/** Sets a panel's model beside any other of the same data. */
export function PairButton(props: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button class="button small pair-button" onClick={() => setOpen(true)}>
        Compare with another model…
      </button>
      {open && <PairDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function PairDialog({ analysis, nClasses, onClose }: Props & { onClose: () => void }) {
  const { route } = useLocation();
  const [other, setOther] = useState<ModelAddress>();
  const all = useQuery(queries.analyses(analysis.dataset_id));
  const candidates = all.data
    ?.filter((each) => isPanel(each.spec) && !isFitting(each) && each.status === "done")
    .map((each) => ({
      each,
      classes:
        each.id === analysis.id
          ? classesOf(analysis).filter((k) => k !== nClasses)
          : (each.spec.classes ?? []),
    }))
    .filter(({ classes }) => classes.length);

  return (
    <Dialog
      title={`Compare ${classCount(nClasses, analysis.spec)} with`}
      action="Compare"
      disabled={!other}
      onConfirm={() => other && route(pairUrl([{ id: analysis.id, n_classes: nClasses }, other]))}
      onClose={onClose}
    >
      {candidates?.length === 0 && (
        <p class="empty">These data have no other fitted panel model yet.</p>
      )}
      <ul class="options candidates">
        {candidates?.map(({ each, classes }) => (
          <li key={each.id}>
            {each.id === analysis.id ? (
              <strong>This analysis</strong>
            ) : (
              <AnalysisName analysis={each} />
            )}
            <Segments
              label="States"
              value={other?.id === each.id ? String(other.n_classes) : undefined}
              options={classes.map((k) => [String(k), classCount(k, each.spec)])}
              onChange={(k) => setOther({ id: each.id, n_classes: Number(k) })}
            />
          </li>
        ))}
      </ul>
      <ErrorNotice error={all.error} />
    </Dialog>
  );
}

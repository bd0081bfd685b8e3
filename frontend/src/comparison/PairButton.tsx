import { useQuery } from "@tanstack/preact-query";
import { useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import {
  type Analysis,
  type AnalysisSummary,
  classesOf,
  isPanel,
  type ModelAddress,
  onlyModel,
} from "../api";
import { AnalysisName } from "../dataset/EarlierAnalyses";
import { classCount } from "../format";
import { useRecipe } from "../panel/useRecipe";
import { Dialog } from "../parts/Dialog";
import { asOptions, Segments } from "../parts/fields";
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
  const own = { id: analysis.id, n_classes: nClasses };
  const [other, setOther] = useState<ModelAddress>();
  const all = useQuery(queries.analyses(analysis.dataset_id));
  const candidates = all.data?.filter(({ id, spec, status }) =>
    id === own.id ? onlyModel(analysis) === undefined : isPanel(spec) && status === "done",
  );

  return (
    <Dialog
      title={`Compare ${classCount(nClasses, analysis.spec)} with`}
      action="Compare"
      disabled={!other}
      onConfirm={() => other && route(pairUrl([own, other]))}
      onClose={onClose}
    >
      {candidates?.length === 0 && (
        <p class="empty">These data have no other fitted panel model yet.</p>
      )}
      <ul class="options candidates">
        {candidates?.map((each) => (
          <Candidate key={each.id} analysis={each} own={own} chosen={other} onChoose={setOther} />
        ))}
      </ul>
      <ErrorNotice error={all.error} />
    </Dialog>
  );
}

interface CandidateProps {
  analysis: AnalysisSummary;
  own: ModelAddress;
  chosen?: ModelAddress;
  onChoose: (model: ModelAddress) => void;
}

function Candidate({ analysis, own, chosen, onChoose }: CandidateProps) {
  const { id, spec } = analysis;
  const manifest = useRecipe(spec)?.is_manifest ?? false;
  const detail = useQuery({ ...queries.analysis(id), enabled: manifest });
  const classes = (manifest ? detail.data && classesOf(detail.data) : spec.classes) ?? [];
  const others = classes.filter((k) => id !== own.id || k !== own.n_classes);
  return (
    <li>
      {id === own.id ? <strong>This analysis</strong> : <AnalysisName analysis={analysis} />}
      <div class="buttons">
        <small>States</small>
        <Segments
          label="States"
          value={chosen?.id === id ? String(chosen.n_classes) : undefined}
          options={asOptions(others.map(String))}
          onChange={(k) => onChoose({ id, n_classes: Number(k) })}
        />
      </div>
    </li>
  );
}

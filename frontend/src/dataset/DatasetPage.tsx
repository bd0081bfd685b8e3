import { useQuery } from "@tanstack/preact-query";
import { useState } from "preact/hooks";
import type { AnalysisSummary, Dataset } from "../api";
import { count } from "../format";
import { Notes, Notice } from "../parts/Notice";
import { Unavailable } from "../parts/Unavailable";
import { queries } from "../queries";
import { panelUrl } from "../urls";
import { chosenItems, toSpec } from "./choices";
import { ColumnList } from "./ColumnList";
import { DatasetFrame } from "./DatasetFrame";
import { EarlierAnalyses } from "./EarlierAnalyses";
import { ClassRange, FitForm } from "./FitForm";
import { Questions } from "./Questions";
import { useChoices, useEarlier } from "./useChoices";

export function DatasetPage({ id }: { id: string }) {
  const dataset = useQuery(queries.dataset(id));
  const analyses = useQuery(queries.analyses(id));
  if (!dataset.data || !analyses.data) {
    return <Unavailable error={dataset.error ?? analyses.error} />;
  }
  return <Setup dataset={dataset.data} analyses={analyses.data} />;
}

function Setup({ dataset, analyses }: { dataset: Dataset; analyses: AnalysisSummary[] }) {
  const { columns: originals, notes } = dataset.codebook;
  const [advanced, setAdvanced] = useState(false);
  const earlier = useEarlier(analyses, "fit");
  const form = useChoices(originals, earlier?.spec);
  const nItems = chosenItems(form.columns, form.choices).length;

  return (
    <DatasetFrame dataset={dataset} kind="fit">
      <Notes notes={notes} />
      <PanelHint id={dataset.id} />
      <Questions originals={originals} {...form} />
      <div class="setup">
        {/* First in the tab order, so that the button is not behind a thousand tick boxes. */}
        <aside class="stack">
          <FitForm
            title="Find the classes"
            status={nItems ? `${count(nItems, "item")} ticked` : "Tick the items to analyse"}
            datasetId={dataset.id}
            spec={nItems ? toSpec(form.columns, form.choices) : null}
            earlierId={earlier?.id}
            onAdvanced={setAdvanced}
            {...form}
          >
            <ClassRange noun="classes" {...form} />
          </FitForm>
          <EarlierAnalyses analyses={analyses} />
        </aside>
        <ColumnList originals={originals} nRows={dataset.n_rows} advanced={advanced} {...form} />
      </div>
    </DatasetFrame>
  );
}

function PanelHint({ id }: { id: string }) {
  const guess = useQuery(queries.panelGuess(id)).data;
  if (!guess) return null;
  return (
    <Notice>
      <div class="advice">
        <p>
          These data look like a panel, with{" "}
          {guess.waves ? count(guess.waves.length, "wave") : "a row for each person and wave"}.
        </p>
        <a class="button small" href={panelUrl(id)}>
          Analyse change over time
        </a>
      </div>
    </Notice>
  );
}

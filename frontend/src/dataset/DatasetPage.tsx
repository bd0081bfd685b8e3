import { useQuery } from "@tanstack/preact-query";
import { useMemo, useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import type { AnalysisSummary, Dataset } from "../api";
import { count } from "../format";
import { Notes } from "../parts/Notice";
import { Page, Simulated } from "../parts/Page";
import { Unavailable } from "../parts/Unavailable";
import { queries } from "../queries";
import { type Choices, initialChoices } from "./choices";
import { ColumnList } from "./ColumnList";
import { EarlierAnalyses } from "./EarlierAnalyses";
import { FitForm } from "./FitForm";
import { Questions } from "./Questions";
import { asRead } from "./reading";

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
  const { query } = useLocation();
  const [edits, setEdits] = useState<Partial<Choices>>({});
  const [advanced, setAdvanced] = useState(false);

  // Coming back, the form is as it was for the analysis named in the address, or the newest.
  const earlier = analyses.find(({ id }) => id === query.from) ?? analyses[0];
  const spec = earlier?.spec;
  const initial = useMemo(() => initialChoices(originals, spec), [originals, spec]);
  const choices = { ...initial, ...edits };
  const { marks, orders } = choices;
  const columns = useMemo(
    () => originals.map((column) => asRead(column, { marks, orders })),
    [originals, marks, orders],
  );
  const change = (changes: Partial<Choices>) => setEdits((edits) => ({ ...edits, ...changes }));
  const form = { columns, choices, change };

  return (
    <Page title={dataset.name}>
      <header class="page-heading">
        <div>
          <h1>{dataset.name}</h1>
          <p>
            {count(dataset.n_rows, "row")} · {count(dataset.n_columns, "column")}{" "}
            {dataset.simulated && <Simulated />}
          </p>
        </div>
      </header>
      <Notes notes={notes} />
      <Questions originals={originals} {...form} />
      <div class="setup">
        {/* First in the tab order, so that the button is not behind a thousand tick boxes. */}
        <aside class="stack">
          <FitForm datasetId={dataset.id} onAdvanced={setAdvanced} {...form} />
          <EarlierAnalyses analyses={analyses} />
        </aside>
        <ColumnList originals={originals} nRows={dataset.n_rows} advanced={advanced} {...form} />
      </div>
    </Page>
  );
}

import { useQuery } from "@tanstack/preact-query";
import { useState } from "preact/hooks";
import type { AnalysisSummary } from "../api";
import { ReadingNotes } from "../data/ReadingNotes";
import type { Editor } from "../data/useEditor";
import { count } from "../format";
import { Notice } from "../parts/Notice";
import { Unavailable } from "../parts/Unavailable";
import { queries } from "../queries";
import { datasetUrl } from "../urls";
import { chosenItems, toSpec } from "./choices";
import { ColumnList } from "./ColumnList";
import { DatasetFrame } from "./DatasetFrame";
import { EarlierAnalyses } from "./EarlierAnalyses";
import { ClassRange, FitForm } from "./FitForm";
import { Questions } from "./Questions";
import { useChoices, useEarlier } from "./useChoices";

export function DatasetPage({ editor }: { editor: Editor }) {
  const analyses = useQuery(queries.analyses(editor.dataset.id));
  if (!analyses.data) return <Unavailable error={analyses.error} />;
  return <Setup editor={editor} analyses={analyses.data} />;
}

function Setup({ editor, analyses }: { editor: Editor; analyses: AnalysisSummary[] }) {
  const { dataset } = editor;
  const [advanced, setAdvanced] = useState(false);
  const earlier = useEarlier(analyses, "fit");
  const form = useChoices(editor, earlier?.spec);
  const nItems = chosenItems(form.columns, form.choices).length;

  return (
    <DatasetFrame dataset={dataset} view="fit">
      <ReadingNotes editor={editor} />
      <PanelHint id={dataset.id} />
      <Questions {...form} />
      <div class="setup">
        {/* First in the tab order, so that the button is not behind a thousand tick boxes. */}
        <aside class="stack">
          <FitForm
            title="Find the classes"
            status={nItems ? `${count(nItems, "item")} ticked` : "Tick the items to analyse"}
            spec={nItems ? toSpec(form.columns, form.choices) : null}
            earlierId={earlier?.id}
            onAdvanced={setAdvanced}
            {...form}
          >
            <ClassRange noun="classes" {...form} />
          </FitForm>
          <EarlierAnalyses analyses={analyses} />
        </aside>
        <ColumnList advanced={advanced} {...form} />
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
        <a class="button small" href={datasetUrl(id, "panel")}>
          Analyse change over time
        </a>
      </div>
    </Notice>
  );
}

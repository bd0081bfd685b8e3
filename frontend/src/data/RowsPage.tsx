import { useQuery } from "@tanstack/preact-query";
import type { AnalysisSummary } from "../api";
import { chosenItems, toSelection } from "../dataset/choices";
import { DatasetFrame } from "../dataset/DatasetFrame";
import { Questions, whatIsOpen } from "../dataset/Questions";
import { useChoices, useEarlier } from "../dataset/useChoices";
import { count } from "../format";
import { ErrorNotice } from "../parts/Notice";
import { Unavailable } from "../parts/Unavailable";
import { queries } from "../queries";
import { Filters } from "./Filters";
import { Missingness, SampleFlow } from "./Sample";
import type { Editor } from "./useEditor";

export function RowsPage({ editor }: { editor: Editor }) {
  const analyses = useQuery(queries.analyses(editor.dataset.id));
  if (!analyses.data) return <Unavailable error={analyses.error} />;
  return <Rows editor={editor} analyses={analyses.data} />;
}

/** The sample of the analysis that the one-wave form would start. */
function Rows({ editor, analyses }: { editor: Editor; analyses: AnalysisSummary[] }) {
  const earlier = useEarlier(analyses, "fit");
  const form = useChoices(editor, earlier?.spec);
  const items = chosenItems(form.columns, form.choices);
  const obstacle = items.length
    ? whatIsOpen(form)
    : "No column looks like an item. Fit a model, and its sample is shown here";
  const sample = useQuery({
    ...queries.sample(editor.dataset.id, toSelection(form.columns, form.choices)),
    enabled: !obstacle && !editor.saving,
  });
  const isCounted = form.columns.some((column) => column.likely_frequency);
  const basis = earlier
    ? `For the ${count(items.length, "item")} of your latest analysis`
    : `For the ${count(items.length, "likely item")}`;

  return (
    <DatasetFrame dataset={editor.dataset} view="rows">
      {/* The order of the answers, which may also be open, does not change the sample. */}
      {(obstacle || isCounted) && <Questions {...form} />}
      <div class="setup codebook">
        <aside>
          <Filters editor={editor} />
        </aside>
        <div class="stack cards" aria-busy={editor.saving || sample.isPlaceholderData}>
          <ErrorNotice error={sample.error} />
          {obstacle && <p class="empty">{obstacle}.</p>}
          {!obstacle && sample.data && (
            <>
              <SampleFlow flow={sample.data.flow} basis={basis} />
              <Missingness missingness={sample.data.missingness} items={items} />
            </>
          )}
        </div>
      </div>
    </DatasetFrame>
  );
}

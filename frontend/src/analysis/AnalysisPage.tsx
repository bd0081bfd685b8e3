import { useQuery } from "@tanstack/preact-query";
import { type Analysis, isActive } from "../api";
import { classCount, classRange, count } from "../format";
import { Figure } from "../parts/Figure";
import { Icon } from "../parts/Icon";
import { ErrorNotice, Notes } from "../parts/Notice";
import { Page, Simulated } from "../parts/Page";
import { Unavailable } from "../parts/Unavailable";
import { queries } from "../queries";
import { modelUrl, settingsUrl } from "../urls";
import { FitTable } from "./FitTable";
import { ModelSection } from "./ModelSection";
import { Outcome, Status } from "./Status";

export function AnalysisPage({ id, nClasses }: { id: string; nClasses?: number }) {
  const { data, error } = useQuery(queries.analysis(id));
  if (!data) return <Unavailable error={error} />;
  return <Results analysis={data} nClasses={nClasses} pollError={error} />;
}

interface Props {
  analysis: Analysis;
  nClasses?: number;
  pollError: Error | null;
}

function Results({ analysis, nClasses, pollError }: Props) {
  const dataset = useQuery(queries.dataset(analysis.dataset_id));
  const report = useQuery(queries.report(analysis));
  if (!dataset.data) return <Unavailable error={dataset.error} />;

  const { id, result } = analysis;
  const title = kindOfAnalysis(analysis);
  const settings = settingsUrl(analysis.dataset_id, id);
  const facts = [
    result && count(result.n, "person", "people"),
    result && count(result.items.length, "item"),
    classRange(analysis.spec.classes ?? []),
  ];
  const table = report.data?.table;
  const running = isActive(analysis);

  return (
    <Page title={title} parent={{ title: dataset.data.name, url: settings }}>
      <header class="page-heading">
        <div>
          <h1>{title}</h1>
          <p>
            {facts.filter(Boolean).join(" · ")} {dataset.data.simulated && <Simulated />}
          </p>
        </div>
        <Status analysis={analysis} settingsUrl={settings} />
      </header>
      <ErrorNotice error={pollError ?? report.error} />
      <Outcome analysis={analysis} />
      <Notes notes={result?.notes ?? []} />

      {report.data && table && (
        <section class="card" aria-labelledby="enumeration">
          <header>
            <div>
              <h2 id="enumeration">How many classes?</h2>
              <p class="summary" role="status">
                {running ? "Each model appears as soon as it is fitted." : table.summary}
              </p>
            </div>
          </header>
          <FitTable analysis={analysis} table={table} selected={nClasses} />
          <div class="elbow">
            <Figure figure={report.data.elbow} label="Elbow plot" />
            <div class="stack">
              <h3>Reading the evidence</h3>
              <p class="muted">
                Look for the lowest point of each line, or the elbow where it flattens. Criteria
                often disagree, so open the models nearby, and choose one whose classes you can
                explain.
              </p>
              {!running && table.suggested !== null && (
                <a
                  class={nClasses === undefined ? "button primary" : "button"}
                  href={modelUrl(id, table.suggested)}
                >
                  View {classCount(table.suggested)} (lowest BIC) <Icon name="next" />
                </a>
              )}
            </div>
          </div>
        </section>
      )}
      {running && !table && (
        <p class="empty">The fit table will appear here, one row for each number of classes.</p>
      )}

      {report.data && nClasses !== undefined && (
        <ModelSection
          analysis={analysis}
          nClasses={nClasses}
          colours={report.data.class_colours}
          columns={dataset.data.codebook.columns}
        />
      )}
    </Page>
  );
}

function kindOfAnalysis({ result }: Analysis) {
  const treatments = new Set(result?.items.map((item) => item.treat));
  if (!treatments.has("continuous")) return result ? "Latent class analysis" : "Analysis";
  return treatments.size === 1 ? "Latent profile analysis" : "Latent class analysis, mixed items";
}

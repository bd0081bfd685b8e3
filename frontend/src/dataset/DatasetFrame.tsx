import type { ComponentChildren } from "preact";
import type { Dataset, Spec } from "../api";
import { count } from "../format";
import { Page, Simulated } from "../parts/Page";
import { datasetUrl, panelUrl } from "../urls";

interface Props {
  dataset: Dataset;
  kind: Spec["kind"];
  children: ComponentChildren;
}

/** The page around either of a data set's forms, with the way to the other. */
export function DatasetFrame({ dataset, kind, children }: Props) {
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
        <nav class="segments" aria-label="Kind of analysis">
          <a href={datasetUrl(dataset.id)} aria-current={kind === "fit"}>
            One wave
          </a>
          <a href={panelUrl(dataset.id)} aria-current={kind === "panel"}>
            Change over time
          </a>
        </nav>
      </header>
      {children}
    </Page>
  );
}

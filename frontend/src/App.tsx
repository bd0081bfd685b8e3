import { useLocation } from "preact-iso";
import { AnalysisPage } from "./analysis/AnalysisPage";
import { ComparisonPage } from "./comparison/ComparisonPage";
import { DatasetPage } from "./dataset/DatasetPage";
import { HomePage } from "./home/HomePage";
import { isTopic } from "./model/topics";
import { NotFound } from "./parts/Unavailable";

/** Chooses the page. Moving between the models of an analysis keeps the page, and its scroll. */
export function App() {
  const { path } = useLocation();
  if (path === "/") return <HomePage />;

  const [, datasetId] = /^\/datasets\/([^/]+)$/.exec(path) ?? [];
  if (datasetId) return <DatasetPage key={datasetId} id={datasetId} />;

  const [, comparisonId] = /^\/comparisons\/([^/]+)$/.exec(path) ?? [];
  if (comparisonId) return <ComparisonPage key={comparisonId} id={comparisonId} />;

  const [, id, k, topic] = /^\/analyses\/([^/]+)(?:\/models\/(\d+)(?:\/(\w+))?)?$/.exec(path) ?? [];
  if (id && (topic === undefined || isTopic(topic))) {
    return <AnalysisPage key={id} id={id} nClasses={k ? Number(k) : undefined} topic={topic} />;
  }
  return <NotFound />;
}

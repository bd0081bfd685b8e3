import { useLocation } from "preact-iso";
import { AnalysisPage } from "./analysis/AnalysisPage";
import { DatasetPage } from "./dataset/DatasetPage";
import { HomePage } from "./home/HomePage";
import { NotFound } from "./parts/Unavailable";

/** Chooses the page. Moving between the models of an analysis keeps the page, and its scroll. */
export function App() {
  const { path } = useLocation();
  if (path === "/") return <HomePage />;

  const [, datasetId] = /^\/datasets\/([^/]+)$/.exec(path) ?? [];
  if (datasetId) return <DatasetPage key={datasetId} id={datasetId} />;

  const [, analysisId, k] = /^\/analyses\/([^/]+)(?:\/models\/(\d+))?$/.exec(path) ?? [];
  if (analysisId) {
    return <AnalysisPage key={analysisId} id={analysisId} nClasses={k ? Number(k) : undefined} />;
  }
  return <NotFound />;
}

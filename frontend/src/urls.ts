import { type AnalysisSummary, isPanel, type ModelAddress, type Topic } from "./api";

export const datasetUrl = (id: string) => `/datasets/${id}`;
export const panelUrl = (id: string) => `${datasetUrl(id)}/panel`;
/** The data set's form, filled in as it was for one analysis. */
export const settingsUrl = ({ id, dataset_id, spec }: AnalysisSummary) =>
  `${(isPanel(spec) ? panelUrl : datasetUrl)(dataset_id)}?from=${id}`;
export const analysisUrl = (id: string) => `/analyses/${id}`;
export const modelUrl = (id: string, nClasses: number, topic?: Topic) =>
  `${analysisUrl(id)}/models/${nClasses}${topic ? `/${topic}` : ""}`;
export const comparisonUrl = (...ids: string[]) => `/comparisons/${ids.join("-")}`;
export const pairUrl = (pair: ModelAddress[], topic?: Topic) =>
  ["/pairs", ...pair.map(({ id, n_classes }) => `${id}-${n_classes}`), topic]
    .filter(Boolean)
    .join("/");

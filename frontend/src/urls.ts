import type { Topic } from "./api";

export const datasetUrl = (id: string) => `/datasets/${id}`;
/** The data set's form, filled in as it was for one analysis. */
export const settingsUrl = (datasetId: string, id: string) => `${datasetUrl(datasetId)}?from=${id}`;
export const analysisUrl = (id: string) => `/analyses/${id}`;
export const modelUrl = (id: string, nClasses: number, topic?: Topic) =>
  `${analysisUrl(id)}/models/${nClasses}${topic ? `/${topic}` : ""}`;
export const comparisonUrl = (...ids: string[]) => `/comparisons/${ids.join("-")}`;

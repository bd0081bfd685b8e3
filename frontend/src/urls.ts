export const datasetUrl = (id: string) => `/datasets/${id}`;
export const analysisUrl = (id: string) => `/analyses/${id}`;
export const modelUrl = (id: string, nClasses: number) => `/analyses/${id}/models/${nClasses}`;

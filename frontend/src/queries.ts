import { keepPreviousData, QueryClient, queryOptions } from "@tanstack/preact-query";
import { type Analysis, api, isActive, type Model, type ProfileStyle } from "./api";

const POLL_MS = 150;
const SLOW_POLL_MS = 2000;

// The server is often on this machine, so the browser's idea of being offline does not apply.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** For what never changes under its key. The old answer stays up while a new key loads. */
const constant = { staleTime: Infinity, placeholderData: keepPreviousData };

export const queries = {
  examples: () => queryOptions({ queryKey: ["examples"], queryFn: api.examples }),

  datasets: () => queryOptions({ queryKey: ["datasets"], queryFn: api.datasets }),

  dataset: (id: string) =>
    queryOptions({
      queryKey: ["dataset", id],
      queryFn: () => api.dataset(id),
      staleTime: Infinity,
    }),

  analyses: (datasetId: string) =>
    queryOptions({
      queryKey: ["analyses", datasetId],
      queryFn: () => api.analyses(datasetId),
      // The form starts from the newest analysis, so an old list must not be shown first.
      gcTime: 0,
      refetchInterval: ({ state }) => (state.data?.some(isActive) ? SLOW_POLL_MS : false),
    }),

  analysis: (id: string) =>
    queryOptions({
      queryKey: ["analysis", id],
      queryFn: () => api.analysis(id),
      // Polling outlasts an error, because a restarted server picks the job up again.
      refetchInterval: ({ state: { data, error } }) =>
        data && isActive(data) ? (error ? SLOW_POLL_MS : POLL_MS) : false,
    }),

  report: ({ id, result, status }: Analysis) =>
    queryOptions({
      queryKey: ["report", id, status, result?.models.map((model) => model.loglik)],
      queryFn: () => api.report(id),
      enabled: Boolean(result?.models.length),
      ...constant,
    }),

  profiles: ({ id, class_names }: Analysis, { n_classes, loglik }: Model, style: ProfileStyle) =>
    queryOptions({
      queryKey: ["profiles", id, n_classes, loglik, class_names[n_classes], style],
      queryFn: () => api.profiles(id, n_classes, style),
      ...constant,
    }),
};

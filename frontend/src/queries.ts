import { keepPreviousData, QueryClient, queryOptions } from "@tanstack/preact-query";
import { type Analysis, api, isActive, type ProfileStyle, type Topic } from "./api";

const POLL_MS = 150;
const BOOTSTRAP_POLL_MS = 400;
const SLOW_POLL_MS = 2000;

// The server is often on this machine, so the browser's idea of being offline does not apply.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** The old answer stays up while that of a new key loads. */
const steady = { placeholderData: keepPreviousData };

/** What is drawn from an analysis's result. The bootstrap test changes only a part of that. */
const reports = (id: string) => ["reports", id];
const testReports = (id: string) => [...reports(id), "with tests"];

export const queries = {
  examples: () => queryOptions({ queryKey: ["examples"], queryFn: api.examples }),

  datasets: () => queryOptions({ queryKey: ["datasets"], queryFn: api.datasets }),

  dataset: (id: string) => unchanging(["dataset", id], () => api.dataset(id)),

  analyses: (datasetId: string) =>
    queryOptions({
      queryKey: ["analyses", datasetId],
      queryFn: () => api.analyses(datasetId),
      // The form starts from the newest analysis, so an old list must not be shown first.
      gcTime: 0,
      refetchInterval: ({ state }) =>
        state.data?.some(({ status }) => isActive(status)) ? SLOW_POLL_MS : false,
    }),

  analysis: (id: string) =>
    queryOptions({
      queryKey: ["analysis", id],
      queryFn: () => follow(id),
      refetchInterval: ({ state: { data, error } }) => {
        if (!data || !(isActive(data.status) || isActive(data.blrt_status))) return false;
        // Polling outlasts an error, because a restarted server picks the job up again.
        return error ? SLOW_POLL_MS : data.blrt_status ? BOOTSTRAP_POLL_MS : POLL_MS;
      },
    }),

  report: ({ id, result }: Analysis) =>
    queryOptions({
      queryKey: [...testReports(id), "table"],
      queryFn: () => api.report(id),
      enabled: Boolean(result?.models.length),
    }),

  lineage: (id: string) =>
    queryOptions({ queryKey: [...reports(id), "lineage"], queryFn: () => api.lineage(id) }),

  profiles: (id: string, k: number, style: ProfileStyle) =>
    queryOptions({
      queryKey: [...reports(id), "profiles", k, style],
      queryFn: () => api.profiles(id, k, style),
      ...steady,
    }),

  evidence: (id: string, k: number, topic: Topic) =>
    queryOptions({
      queryKey: [...(topic === "tests" ? testReports : reports)(id), topic, k],
      queryFn: () => api.evidence(id, k, topic),
      ...steady,
    }),

  advice: (id: string) => unchanging(["advice", id], () => api.advice(id)),

  variations: (id: string) => unchanging(["variations", id], () => api.variations(id)),

  comparison: (id: string) =>
    queryOptions({
      queryKey: ["comparison", id],
      queryFn: () => api.comparison(id),
      refetchInterval: ({ state: { data, error } }) =>
        data?.status === "running" && (error ? SLOW_POLL_MS : 2 * POLL_MS),
    }),

  comparisonReport: (id: string) =>
    unchanging(["comparison report", id], () => api.comparisonReport(id)),
};

function unchanging<Data>(queryKey: string[], queryFn: () => Promise<Data>) {
  return queryOptions({ queryKey, queryFn, staleTime: Infinity });
}

/**
 * A result can be megabytes, so only the status is polled. Waiting here for the reports keeps them
 * in step with the status, and keeps a slow server from being asked faster than it answers.
 */
async function follow(id: string): Promise<Analysis> {
  const known = () => queryClient.getQueryData<Analysis>(["analysis", id]);
  const before = known();
  if (!before) return api.analysis(id);
  let news = await api.status(id);
  if (news.revision !== before.revision) {
    if (!before.blrt_status) news = await api.analysis(id);
    await reload(before.blrt_status ? testReports(id) : reports(id));
  }
  return { ...before, ...known(), ...news };
}

async function reload(queryKey: string[]) {
  // A first request that is under way would otherwise be taken for the new answer.
  await queryClient.cancelQueries({ queryKey });
  await queryClient.invalidateQueries({ queryKey });
}

export const reloadReports = (id: string) => reload(reports(id));

/** Shows what the user has just changed, without fetching the result again. */
export function updateAnalysis(id: string, changes: (analysis: Analysis) => Partial<Analysis>) {
  const { queryKey } = queries.analysis(id);
  queryClient.setQueryData(queryKey, (known) => known && { ...known, ...changes(known) });
}

export const pollNow = (id: string) => queryClient.invalidateQueries(queries.analysis(id));

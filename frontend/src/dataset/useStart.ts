import { useMutation } from "@tanstack/preact-query";
import { useLocation } from "preact-iso";
import { type Analysis, api, type Spec } from "../api";
import { noteOrigin, queries, queryClient } from "../queries";
import { analysisUrl } from "../urls";

/** Starts an analysis and opens it. `formUrl` gives the address that the back button leads to. */
export function useStart(
  datasetId: string,
  earlierId?: string,
  formUrl?: (started: Analysis) => string,
) {
  const { route } = useLocation();
  const { mutate, isPending, error } = useMutation({
    mutationFn: (spec: Spec) => api.startAnalysis(datasetId, spec),
    onSuccess(started) {
      queryClient.setQueryData(queries.analysis(started.id).queryKey, started);
      if (earlierId) noteOrigin(started.id, earlierId);
    },
  });

  function show(started: Analysis) {
    if (formUrl) route(formUrl(started), true);
    route(analysisUrl(started.id));
  }

  function start(spec: Spec) {
    if (!isPending) mutate(spec, { onSuccess: show });
  }
  return { start, isPending, error };
}

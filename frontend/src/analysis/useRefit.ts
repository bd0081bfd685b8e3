import { useMutation } from "@tanstack/preact-query";
import { useLocation } from "preact-iso";
import { type Analysis, api, isPanel, type Offer } from "../api";
import { noteOrigin } from "../queries";

type Refit = Pick<Offer, "changes"> & Partial<Offer>;

/** Starts the same analysis with some settings changed, and goes to the address given for it. */
export function useRefit(analysis: Analysis, destination: (id: string, refit: Refit) => string) {
  const { dataset_id, spec } = analysis;
  const { route } = useLocation();
  // The page runs the bootstraps itself, without holding back the rest.
  const untested = { blrt: null, ...(isPanel(spec) && { against: null, bootstrap: null }) };
  const { mutate, isPending, error } = useMutation({
    mutationFn: ({ changes }: Refit) =>
      api.startAnalysis(dataset_id, { ...spec, ...untested, ...changes }),
    onSuccess: ({ id }) => noteOrigin(id, analysis.id),
  });
  function refit(offer: Refit) {
    if (!isPending) mutate(offer, { onSuccess: ({ id }) => route(destination(id, offer)) });
  }
  return { refit, error };
}

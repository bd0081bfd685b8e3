import { useMutation } from "@tanstack/preact-query";
import { useLocation } from "preact-iso";
import { type Analysis, api, type Offer } from "../api";

/** Starts the same analysis with some settings changed, and goes to the address given for it. */
export function useRefit({ dataset_id, spec }: Analysis, destination: (id: string) => string) {
  const { route } = useLocation();
  const { mutate, isPending, error } = useMutation({
    // The page runs the bootstrap test itself, without holding back the rest.
    mutationFn: (changes: Offer["changes"]) =>
      api.startAnalysis(dataset_id, { ...spec, blrt: null, ...changes }),
  });
  function refit({ changes }: Pick<Offer, "changes">) {
    if (!isPending) mutate(changes, { onSuccess: ({ id }) => route(destination(id)) });
  }
  return { refit, error };
}

import { useQuery } from "@tanstack/preact-query";
import { isPanel, type Spec } from "../api";
import { queries } from "../queries";

/** That of a panel's spec. A manifest one has a state for each category, whatever `classes` says. */
export function useRecipe(spec: Spec) {
  const recipes = useQuery({ ...queries.recipes(), enabled: isPanel(spec) });
  return recipes.data?.find(({ name }) => isPanel(spec) && name === spec.recipe);
}

import { useMutation } from "@tanstack/preact-query";
import { useState } from "preact/hooks";
import { type Analysis, api } from "../api";
import { OrderDialog } from "../dataset/OrderDialog";
import { classNames, nouns, percent } from "../format";
import { ErrorNotice } from "../parts/Notice";
import { replaceAnalysis } from "../queries";

export const NAMING = { id: "class names" };

export function Reorder({ analysis, shares }: { analysis: Analysis; shares: number[] }) {
  const [asking, setAsking] = useState(false);
  const { many } = nouns(analysis.spec);
  const moving = useMutation({
    mutationFn: (order: number[]) => api.reorder(analysis.id, order),
    scope: NAMING, // after any name that is still being saved
    onSuccess: replaceAnalysis,
  });
  // Two classes may have one name, so each also has its number.
  const labels = classNames(analysis, shares.length).map(
    (name, i) => `${i + 1}. ${name} (${percent(shares[i] ?? 0, 1)})`,
  );
  return (
    <>
      <button class="text-button" aria-busy={moving.isPending} onClick={() => setAsking(true)}>
        {moving.isPending ? "Reordering…" : `Reorder the ${many}…`}
      </button>
      {asking && !moving.isPending && (
        <OrderDialog
          answers={labels}
          title={`Put the ${many} in order`}
          hint="Every table, figure and file follows. The fit does not change."
          onOrder={(order) => moving.mutate(order.map((label) => labels.indexOf(label) + 1))}
          onClose={() => setAsking(false)}
        />
      )}
      <ErrorNotice error={moving.error} />
    </>
  );
}

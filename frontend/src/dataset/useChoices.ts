import { useMemo, useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import type { AnalysisSummary, Spec } from "../api";
import type { Editor } from "../data/useEditor";
import { type Choices, type ChoicesProps, initialChoices } from "./choices";
import { inOrder } from "./reading";

/** Coming back, a form is as it was for the analysis named in the address, or the newest. */
export function useEarlier(analyses: AnalysisSummary[], kind: Spec["kind"]) {
  const { query } = useLocation();
  const ofKind = analyses.filter(({ spec }) => spec.kind === kind);
  return ofKind.find(({ id }) => id === query.from) ?? ofKind[0];
}

/** The state of a form that starts from `spec`, and the columns as it reads them. */
export function useChoices(editor: Editor, spec: Spec | undefined): ChoicesProps {
  const { columns: stored } = editor.dataset.codebook;
  const { from } = useLocation().query;
  const [changes, setChanges] = useState<Partial<Choices>>({});
  const initial = useMemo(() => initialChoices(stored, spec), [stored, spec]);
  // A filter that was removed from the data set comes back only with an analysis that is asked for.
  const only = Object.fromEntries(
    Object.entries(from ? initial.only : {}).filter(
      ([name]) => !Object.hasOwn(editor.edits.only, name),
    ),
  );
  const choices = { ...initial, only, ...changes, edits: editor.edits };
  const { orders } = choices;
  const columns = useMemo(() => stored.map((column) => inOrder(column, orders)), [stored, orders]);
  const change = (more: Partial<Choices>) => setChanges((changes) => ({ ...changes, ...more }));
  return { columns, choices, change, editor };
}

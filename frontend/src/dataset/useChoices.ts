import { useMemo, useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import type { AnalysisSummary, Column, Spec } from "../api";
import { type Choices, type ChoicesProps, initialChoices } from "./choices";
import { asRead } from "./reading";

/** Coming back, a form is as it was for the analysis named in the address, or the newest. */
export function useEarlier(analyses: AnalysisSummary[], kind: Spec["kind"]) {
  const { query } = useLocation();
  const ofKind = analyses.filter(({ spec }) => spec.kind === kind);
  return ofKind.find(({ id }) => id === query.from) ?? ofKind[0];
}

/** The state of a form that starts from `spec`, and the columns as it reads them. */
export function useChoices(originals: Column[], spec: Spec | undefined): ChoicesProps {
  const [edits, setEdits] = useState<Partial<Choices>>({});
  const initial = useMemo(() => initialChoices(originals, spec), [originals, spec]);
  const choices = { ...initial, ...edits };
  const { marks, orders } = choices;
  const columns = useMemo(
    () => originals.map((column) => asRead(column, { marks, orders })),
    [originals, marks, orders],
  );
  const change = (changes: Partial<Choices>) => setEdits((edits) => ({ ...edits, ...changes }));
  return { columns, choices, change };
}

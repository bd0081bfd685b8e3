import { useQuery } from "@tanstack/preact-query";
import { useEffect, useRef, useState } from "preact/hooks";
import type { PanelSpec, Preview } from "../api";
import { queries } from "../queries";

const TYPING_PAUSE_MS = 120;

/** What a spec would fit. The last preview stays through a contradiction, so it can be undone. */
export function usePreview(datasetId: string, spec: PanelSpec | null) {
  const text = JSON.stringify(spec);
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);

  const asked = JSON.parse(settled) as PanelSpec | null;
  const query = useQuery({ ...queries.preview(datasetId, asked ?? {}), enabled: asked !== null });
  const last = useRef<{ preview?: Preview; error: Error | null }>({ error: null });
  if (!spec) last.current = { error: null };
  else if (asked && !query.isPending) {
    last.current = { preview: query.data ?? last.current.preview, error: query.error };
  }
  return { ...last.current, busy: spec !== null && (settled !== text || query.isPending) };
}

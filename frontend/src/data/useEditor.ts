import { useMutation, useQuery } from "@tanstack/preact-query";
import { api, type Dataset, type Edits } from "../api";
import { queries, reloadCodebook } from "../queries";
import type { Change } from "./edits";

/** A data set as its stored edits leave it, and the way to change them. */
export interface Editor {
  dataset: Dataset;
  edits: Edits;
  edit: (change: Change) => void;
  /** Replaces every edit with those of a saved codebook. */
  load: (file: File) => void;
  saving: boolean;
}

export function useEditor(id: string) {
  const stored = useQuery(queries.codebook(id));
  const saving = useMutation({
    scope: { id },
    async mutationFn(source: Edits | File) {
      await api.saveEdits(id, source instanceof File ? await parse(source) : source);
      await reloadCodebook(id);
    },
  });
  // An edit that is under way shows at once, and the next builds on it. A file may hold anything.
  const pending = saving.isPending && !(saving.variables instanceof File) && saving.variables;
  const edits = pending || stored.data?.edits;
  const editor: Editor | undefined = stored.data &&
    edits && {
      dataset: stored.data.dataset,
      edits,
      edit: (change) => saving.mutate(change(edits)),
      load: saving.mutate,
      saving: saving.isPending,
    };
  return { editor, error: stored.error, refusal: saving.error, dismiss: saving.reset };
}

async function parse(file: File) {
  try {
    return JSON.parse(await file.text()) as Edits;
  } catch {
    throw new Error(`“${file.name}” is not a codebook. Choose a file made by Save codebook.`);
  }
}

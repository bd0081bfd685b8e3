import { api, type Reading } from "../api";
import { queryClient } from "../queries";
import { datasetUrl } from "../urls";
import type { Editor } from "./useEditor";

/** By data set. The server keeps no file, so reading one differently means sending it again. */
const files = new Map<string, File>();

export const fileOf = (id: string) => files.get(id);

export async function upload(file: File, reading?: Reading) {
  const dataset = await api.upload(file, reading);
  files.set(dataset.id, file);
  return dataset;
}

/** Gives the new data set's address. The earlier one is deleted, unless work would go with it. */
export async function readAgain({ dataset, edits }: Editor, file: File, reading: Reading) {
  const { id } = await upload(file, reading);
  const editsFit = await api.saveEdits(id, edits).then(
    () => true,
    () => false,
  );
  const analyses = await api.analyses(dataset.id);
  const url = datasetUrl(id, "file");
  if (!editsFit || analyses.length || file.name !== dataset.name)
    return `${url}?earlier=${dataset.id}`;
  await api.deleteDataset(dataset.id);
  queryClient.removeQueries({ type: "inactive" });
  return url;
}

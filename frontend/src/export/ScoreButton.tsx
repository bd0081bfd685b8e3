import { useMutation } from "@tanstack/preact-query";
import { api, type DataFormat } from "../api";
import { FileInput } from "../parts/FileButton";
import { Icon } from "../parts/Icon";
import { ErrorNotice } from "../parts/Notice";
import { fileName, save } from "./files";

const LABEL = "Score a new file";

interface Props {
  analysisId: string;
  nClasses: number;
  format: DataFormat;
  idColumn: string;
}

export function ScoreButton({ analysisId, nClasses, format, idColumn }: Props) {
  const { mutate, isPending, error } = useMutation({
    async mutationFn(file: File) {
      const scores = await api.score(analysisId, nClasses, file, format, idColumn);
      save(scores, fileName(`${file.name.replace(/\.\w+$/, "")} scored`, format));
    },
  });
  return (
    <>
      <label class="button file-button" aria-busy={isPending}>
        {isPending ? <span class="spinner" /> : <Icon name="upload" />} {LABEL}
        <FileInput label={LABEL} onFile={mutate} />
      </label>
      <ErrorNotice error={error} />
    </>
  );
}

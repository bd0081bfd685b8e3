import { DatasetPage } from "../dataset/DatasetPage";
import { PanelPage } from "../panel/PanelPage";
import { Icon } from "../parts/Icon";
import { ErrorNotice } from "../parts/Notice";
import { Unavailable } from "../parts/Unavailable";
import type { DatasetView } from "../urls";
import { ColumnsPage } from "./ColumnsPage";
import { FilePage } from "./FilePage";
import { RowsPage } from "./RowsPage";
import { useEditor } from "./useEditor";

const PAGES = {
  fit: DatasetPage,
  panel: PanelPage,
  columns: ColumnsPage,
  rows: RowsPage,
  file: FilePage,
};

/** Any page of a data set. All can edit its codebook, so a refusal is shown here. */
export function DatasetViews({ id, view }: { id: string; view: DatasetView }) {
  const { editor, error, refusal, dismiss } = useEditor(id);
  if (!editor) return <Unavailable error={error} />;
  const View = PAGES[view];
  return (
    <>
      <View editor={editor} />
      {refusal && (
        <div class="toast">
          <ErrorNotice error={refusal} />
          <button class="icon-button" aria-label="Dismiss" onClick={dismiss}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </>
  );
}

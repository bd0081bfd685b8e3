import { useLayoutEffect, useState } from "preact/hooks";
import { FileInput } from "../parts/FileButton";
import { Icon } from "../parts/Icon";

interface Props {
  /** The name of the file that is being read, if any. */
  reading: string | false;
  onFile: (file: File) => void;
}

export function DropZone({ reading, onFile }: Props) {
  const [dragging, setDragging] = useState(false);

  // The whole window takes the drop: a near miss would make the browser open the file.
  useLayoutEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop") =>
      addEventListener(
        type,
        (event) => {
          event.preventDefault();
          setDragging(type === "dragover");
          const file = event.dataTransfer?.files[0];
          if (type === "drop" && file) onFile(file);
        },
        { signal: listening.signal },
      );
    on("dragover");
    on("dragleave");
    on("drop");
    return () => listening.abort();
  }, [onFile]);

  return (
    <label class={dragging ? "drop-zone dragging" : "drop-zone"}>
      {reading ? <span class="spinner" /> : <Icon name="upload" />}
      <strong role="status">
        {reading ? `Reading ${reading}…` : "Drop your survey’s export here"}
      </strong>
      <span class="muted">CSV or text, Excel, OpenDocument, SPSS, Stata, SAS or Parquet</span>
      <small>As it comes from Qualtrics, SurveyMonkey, Google Forms or REDCap</small>
      <span class="button primary">Choose a file</span>
      <FileInput label="Choose a file" onFile={onFile} />
    </label>
  );
}

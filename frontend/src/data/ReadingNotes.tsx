import { someOf } from "../format";
import { Notice } from "../parts/Notice";
import { datasetUrl } from "../urls";
import { notedColumns } from "./columns";
import type { Editor } from "./useEditor";

/** What the reader did to the file, with the way to have it done differently. */
export function ReadingNotes({ editor: { dataset, edits } }: { editor: Editor }) {
  const leftOut = notedColumns(dataset, "identifier");
  const unfiltered = dataset.notes.filter(
    ({ kind, column }) => kind === "filter" && !Object.hasOwn(edits.only, column ?? ""),
  );
  const lines = [...dataset.notes.filter(({ kind }) => kind === "reading"), ...unfiltered].map(
    ({ text }) => text,
  );
  if (unfiltered.length) lines.push("Such rows are used, unless you filter them out.");
  if (leftOut.length) lines.unshift(`Left out, as likely to identify people: ${someOf(leftOut)}.`);
  if (!lines.length) return null;
  return (
    <Notice>
      <div class="advice">
        <p>{lines.join(" ")}</p>
        {unfiltered.length > 0 && (
          <a class="button small" href={datasetUrl(dataset.id, "rows")}>
            Filter the rows
          </a>
        )}
        <a class="button small" href={datasetUrl(dataset.id, "file")}>
          See how it was read
        </a>
      </div>
    </Notice>
  );
}

import { someOf } from "../format";
import { Notice } from "../parts/Notice";
import { datasetUrl } from "../urls";
import { isAboutIdentifier, likelyFilters, withoutRemedy } from "./notes";
import type { Editor } from "./useEditor";

/** What the reader did to the file, with the way to have it done differently. */
export function ReadingNotes({ editor: { dataset, edits } }: { editor: Editor }) {
  const { notes, source } = dataset.codebook;
  const leftOut = source.identifiers.filter(({ kept }) => !kept).map(({ column }) => column);
  const lines = notes.filter((note) => !isAboutIdentifier(note)).map(withoutRemedy);
  if (leftOut.length) lines.unshift(`Left out, as likely to identify people: ${someOf(leftOut)}.`);
  if (!lines.length) return null;
  return (
    <Notice>
      <div class="advice">
        <p>{lines.join(" ")}</p>
        {likelyFilters(notes).some((name) => !edits.only[name]) && (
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

import { useMutation } from "@tanstack/preact-query";
import { useRef, useState } from "preact/hooks";
import { type Analysis, api } from "../api";
import { percent } from "../format";
import { Icon } from "../parts/Icon";
import { ErrorNotice } from "../parts/Notice";
import { queries, queryClient } from "../queries";

const TYPING_PAUSE_MS = 400;
const MOST_IN_A_ROW = 5;

interface Props {
  analysis: Analysis;
  shares: number[];
  colours: string[];
}

/** Each class's share, and its name, which is saved as the user types. */
export function Classes({ analysis, shares, colours }: Props) {
  const [names, setNames] = useState(analysis.class_names[shares.length] ?? shares.map(() => ""));
  const saving = useMutation({
    mutationFn: (names: string[]) => api.nameClasses(analysis.id, names),
    // One at a time, so that a slow request cannot undo a later one.
    scope: { id: "class names" },
    onSuccess: () => queryClient.invalidateQueries(queries.analysis(analysis.id)),
  });
  const pause = useRef<number | undefined>(undefined);

  function rename(index: number, name: string, delay: number) {
    const renamed = names.with(index, name);
    setNames(renamed);
    saving.reset();
    clearTimeout(pause.current);
    if (delay) pause.current = setTimeout(() => saving.mutate(renamed), delay);
    else saving.mutate(renamed);
  }

  const nRows = Math.ceil(shares.length / MOST_IN_A_ROW);
  return (
    <div class="stack tight">
      <ul class="classes" style={{ "--columns": Math.ceil(shares.length / nRows) }}>
        {shares.map((share, i) => (
          <li key={i} style={{ "--colour": colours[i], "--share": share }}>
            <p>
              <strong>{percent(share, 1)}</strong>
              <small>Class {i + 1}</small>
            </p>
            <span class="share" />
            <input
              type="text"
              aria-label={`Name of class ${i + 1}`}
              placeholder="Add a name"
              maxLength={200}
              value={names[i]}
              onInput={(event) => rename(i, event.currentTarget.value, TYPING_PAUSE_MS)}
              onChange={(event) => rename(i, event.currentTarget.value, 0)}
            />
          </li>
        ))}
      </ul>
      <small role="status">
        {saving.isSuccess ? (
          <>
            <Icon name="tick" /> Names saved
          </>
        ) : (
          "Names are saved as you type, and appear in the figures."
        )}
      </small>
      <ErrorNotice error={saving.error} />
    </div>
  );
}

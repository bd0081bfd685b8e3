import { useMutation } from "@tanstack/preact-query";
import { useLocation } from "preact-iso";
import { api } from "../api";
import { count } from "../format";
import { ErrorNotice } from "../parts/Notice";
import { queries, queryClient } from "../queries";
import { analysisUrl, settingsUrl } from "../urls";
import { AdvancedOptions } from "./AdvancedOptions";
import { CarriedOver } from "./CarriedOver";
import { type ChoicesProps, chosenItems, toSpec } from "./choices";

export const FIT_FORM = "fit-form";
const MAX_CLASSES = 30;

interface Props extends ChoicesProps {
  datasetId: string;
  onAdvanced: (open: boolean) => void;
}

export function FitForm({ datasetId, onAdvanced, ...props }: Props) {
  const { columns, choices, change } = props;
  const { route } = useLocation();
  const start = useMutation({
    mutationFn: () => api.startAnalysis(datasetId, toSpec(columns, choices)),
    onSuccess: (started) =>
      queryClient.setQueryData(queries.analysis(started.id).queryKey, started),
  });
  const nItems = chosenItems(columns, choices).length;

  function show({ id }: { id: string }) {
    // So that the back button leads to the form as it was sent.
    route(settingsUrl(datasetId, id), true);
    route(analysisUrl(id));
  }

  function submit(event: Event) {
    event.preventDefault();
    if (!start.isPending) start.mutate(undefined, { onSuccess: show });
  }

  return (
    <form id={FIT_FORM} class="card padded stack" aria-labelledby="fit" onSubmit={submit}>
      <div>
        <h2 id="fit">Find the classes</h2>
        <p class="muted" role="status">
          {nItems ? `${count(nItems, "item")} ticked` : "Tick the items to analyse"}
        </p>
      </div>
      <div class="class-range">
        From
        <input
          type="number"
          aria-label="Fewest classes"
          required
          min={1}
          max={MAX_CLASSES}
          value={choices.fewestClasses}
          onInput={(event) => change({ fewestClasses: event.currentTarget.value })}
        />
        to
        <input
          type="number"
          aria-label="Most classes"
          required
          min={choices.fewestClasses}
          max={MAX_CLASSES}
          value={choices.mostClasses}
          onInput={(event) => change({ mostClasses: event.currentTarget.value })}
        />
        classes
      </div>
      <CarriedOver {...props} />
      <button class="button primary large" disabled={!nItems}>
        {start.isPending ? "Starting…" : "Fit models"}
      </button>
      <ErrorNotice error={start.error} />
      <details class="advanced" onToggle={(event) => onAdvanced(event.currentTarget.open)}>
        <summary>Advanced options</summary>
        <AdvancedOptions {...props} />
      </details>
    </form>
  );
}

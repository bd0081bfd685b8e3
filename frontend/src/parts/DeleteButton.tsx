import { useMutation } from "@tanstack/preact-query";
import { useId, useRef } from "preact/hooks";
import { queryClient } from "../queries";
import { Icon } from "./Icon";
import { ErrorNotice } from "./Notice";

interface Props {
  name: string;
  consequence: string;
  remove: () => Promise<unknown>;
}

export function DeleteButton({ name, consequence, remove }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const deletion = useMutation({
    mutationFn: remove,
    onSuccess: () => {
      dialog.current?.close();
      // Otherwise the back button would still show what was deleted.
      queryClient.removeQueries({ type: "inactive" });
      return queryClient.invalidateQueries();
    },
  });
  return (
    <>
      <button
        class="icon-button"
        aria-label={`Delete ${name}`}
        title="Delete"
        onClick={() => dialog.current?.showModal()}
      >
        <Icon name="bin" />
      </button>
      <dialog ref={dialog} aria-labelledby={titleId}>
        <h2 id={titleId}>Delete {name}?</h2>
        <p>{consequence} This cannot be undone.</p>
        <ErrorNotice error={deletion.error} />
        <div class="actions">
          <button class="button" onClick={() => dialog.current?.close()}>
            Keep
          </button>
          <button
            class="button danger"
            disabled={deletion.isPending}
            onClick={() => deletion.mutate()}
          >
            Delete
          </button>
        </div>
      </dialog>
    </>
  );
}

import { useMutation } from "@tanstack/preact-query";
import { useState } from "preact/hooks";
import { queryClient } from "../queries";
import { Dialog } from "./Dialog";
import { Icon } from "./Icon";
import { ErrorNotice } from "./Notice";

interface Props {
  name: string;
  consequence: string;
  remove: () => Promise<unknown>;
}

export function DeleteButton({ name, consequence, remove }: Props) {
  const [asking, setAsking] = useState(false);
  const deletion = useMutation({
    mutationFn: remove,
    onSuccess: () => {
      setAsking(false);
      // Otherwise the back button would still show what was deleted.
      queryClient.removeQueries({ type: "inactive" });
      return queryClient.invalidateQueries();
    },
  });
  return (
    <>
      <button
        class="icon-button danger"
        aria-label={`Delete ${name}`}
        title="Delete"
        onClick={() => setAsking(true)}
      >
        <Icon name="bin" />
      </button>
      {asking && (
        <Dialog
          title={`Delete ${name}?`}
          action="Delete"
          tone="danger"
          disabled={deletion.isPending}
          onConfirm={() => deletion.mutate()}
          onClose={() => setAsking(false)}
        >
          <p>{consequence} This cannot be undone.</p>
          <ErrorNotice error={deletion.error} />
        </Dialog>
      )}
    </>
  );
}

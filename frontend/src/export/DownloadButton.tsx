import { useMutation } from "@tanstack/preact-query";
import { Icon } from "../parts/Icon";
import { ErrorNotice } from "../parts/Notice";
import { save } from "./files";

interface Props {
  label: string;
  name: string;
  primary?: boolean;
  fetch: () => Promise<Blob>;
}

/** Unlike a link, it shows that the file is being made, or why it cannot be. */
export function DownloadButton({ label, name, primary, fetch }: Props) {
  const { mutate, isPending, error } = useMutation({
    mutationFn: async () => save(await fetch(), name),
  });
  return (
    <>
      <button
        class={primary ? "button primary" : "button"}
        aria-busy={isPending}
        onClick={() => isPending || mutate()}
      >
        {isPending ? <span class="spinner" /> : <Icon name="download" />} {label}
      </button>
      <ErrorNotice error={error} />
    </>
  );
}
